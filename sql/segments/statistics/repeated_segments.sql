-- One row per segment that holds much the same voters as one that fits better, with the one that it repeats.
{{ config(materialized="table") }}
with alike as (
    select weaker.segment, stronger.segment as original
    from {{ ref("found_segments") }} as weaker
    inner join {{ ref("found_segments") }} as stronger on weaker.segment > stronger.segment
    inner join {{ ref("profile_sums") }} as profiles on profiles.label = 0
    where {{ is_inside("weaker", traits) }} or {{ is_inside("stronger", traits) }}
    group by weaker.segment, stronger.segment
    having
        {{ total_where("profiles.voters", is_inside("weaker", traits) ~ " and " ~ is_inside("stronger", traits)) }}
        >= {{ search.same_voters }} * sum(profiles.voters)
)

select segment, min(original) as original
from alike
-- What is not shown can't stand for another.
where original not in (select repeats.segment from alike as repeats)
group by segment
