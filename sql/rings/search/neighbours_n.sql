-- One row per pair of voters whose ballots may be alike, in pass n. No voter is joined to every other: items are put
-- in a random order that favours rare ones, voters are sorted by their first four, and neighbours are paired.
{{ config(materialized="table") }}
{% set pairs_kept = 10000 %}
{% set uniform = "((" ~ seeded_bits(seed, "item_number, " ~ n) ~ " >> 12) + 0.5e0) / 4503599627370496e0" %}
with shuffled as (
    -- The last byte of a place carries the item's rarity, which saves looking it up again.
    select
        item_number,
        256 * row_number() over (order by -ln({{ uniform }}) / power(ln(rate), 2), item_number)
        + cast(least(255, -8 * ln(rate)) as bigint) as place
    from {{ ref("item_rates") }}
),

openings as (
    select
        voter_number,
        min(place, 4) as places
    from {{ ref("marks") }}
    inner join shuffled using (item_number)
    where is_selected
    group by voter_number
    having len(places) >= {{ shortest_slate }}
),

unpacked as (
    select voter_number, places[1] as place_1, places[2] as place_2, places[3] as place_3, places[4] as place_4
    from openings
),

paired as (
    select
        voter_number,
        lag(voter_number) over alike as neighbour,
        place_1 % 256 + place_2 % 256
        + case when place_3 = lag(place_3) over alike then place_3 % 256 else 0 end
        + case
            when place_3 = lag(place_3) over alike and place_4 = lag(place_4) over alike then place_4 % 256 else 0
        end as rarity
    from unpacked
    window alike as (
        order by {{ half_of("voter_number") }}, place_1, place_2, place_3, place_4, hash(voter_number, {{ n }})
    )
    qualify
        place_1 = lag(place_1) over alike and place_2 = lag(place_2) over alike
        and {{ half_of("voter_number") }} = {{ half_of("neighbour") }}
)

select
    least(voter_number, neighbour) as one,
    greatest(voter_number, neighbour) as other
from paired
inner join {{ ref("numbered_voters") }} using (voter_number)
qualify
    row_number() over (partition by electorate, {{ half_of("voter_number") }} order by rarity desc, voter_number asc)
    <= {{ pairs_kept }}
