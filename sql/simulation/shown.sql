-- One row per item shown. A ballot walks its pool from a random start in a random stride, which gives distinct
-- items, each equally likely, without shuffling the whole pool.
{% set ballot = ["voter_id", "ballot"] %}
with ballots as (
    select
        *,
        unnest(range(1, ballots + 1)) as ballot
    from {{ ref("voter_traits") }}
    where voter_id between getvariable('first_voter') and getvariable('last_voter')
),

walks as (
    select
        ballots.*,
        pools.size,
        cast({{ uniform(seed, "stratum", ballot) }} >= ballots.first_stratum_share as integer) + 1 as stratum,
        cast({{ random_bits(seed, "start", ballot) }} % pools.size as bigint) as start_rank,
        pools.strides[cast({{ random_bits(seed, "stride", ballot) }} % len(pools.strides) as bigint) + 1] as stride
    from ballots
    inner join {{ ref("strides") }} as pools
        on pools.is_popular = ({{ uniform(seed, "popular", ballot) }} < ballots.popular_share)
),

places as (
    select
        *,
        unnest(range({{ scenario.ballot_size }})) as place
    from walks
)

select
    places.*,
    items.item_id,
    items.appeal,
    items.attributes
from places
inner join {{ ref("item_traits") }} as items
    on (places.start_rank + places.place * places.stride) % places.size = items.appeal_rank
