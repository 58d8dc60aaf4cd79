-- One row per slice and voter, with a number in a seeded random order that also deals it into a half.
{{ config(materialized="table") }}
with drawn as (
    select
        electorates.electorate,
        ballots.voter,
        {{ seeded_bits(seed, "cast(ballots.voter as varchar)") }} as draw
    from {{ ref("ballots") }} as ballots
    inner join {{ ref("electorates") }} as electorates using (slice, pool)
)

select
    cast(2 * row_number() over (order by draw, electorate) + cast(draw % 2 as integer) as integer) as voter_number,
    electorate,
    voter
from drawn
