-- One row: how many segments a round would try, and how many sums it would read, before any vote is counted.
{{ config(materialized="table") }}
with per_trait as (
    select trait, count(*) as conditions, max(high_bin) + 1 as bins from {{ ref("trait_conditions") }}
    group by trait
),

per_set as (
    select product(coalesce(conditions, 0)) as candidates
    from {{ ref("trait_sets") }} as sets
    inner join {{ ref("trait_kinds") }} as kinds on kinds.trait in ({{ numbered("slot", slots) }} -1)
    left join per_trait on kinds.trait = per_trait.trait
    group by sets.trait_set
),

sizes as (
    select
        (select count(*) from {{ ref("searched_labels") }}) as labels,
        (select count(*) from {{ ref("segment_voters") }}) as voter_rows,
        (select sum(candidates) from per_set) as candidates,
        (select product(bins) from per_trait) as cells
)

select
    labels * voter_rows as outcomes,
    least(labels * coalesce(candidates, 0), 1e18) as tried,
    labels * least(voter_rows, cells) * {{ trait_sets | length }} as sums_read
from sizes
