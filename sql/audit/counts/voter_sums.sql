-- One row per grouping, block and label: sums over voters of products of their counts.
-- A voter selected s of n exposures to the label, and t of m to all items.
-- The second pass over the votes. Squares are doubles, since counts in the billions would overflow.
{{ config(materialized="table") }}
with per_voter as (
    select
        votes.slice,
        votes.voter,
        labels.label_number,
        cast(sum(votes.exposed) as double) as n,
        cast(sum(votes.selected) as double) as s
    from {{ ref("used_votes") }} as votes
    inner join {{ ref("item_labels") }} as labels on votes.item = labels.item
    group by votes.slice, votes.voter, labels.label_number
),

all_items as (
    select slice as own_slice, voter, s as t, n as m from per_voter
    where label_number = 0
)

select
    {{ part_label("slice", raw_parts) }} as slice,
    groupings.grouping_number,
    coalesce(membership.block, '') as block,
    per_voter.label_number,
    {% for left, right in voter_products %}
        sum({{ left }} * {{ right }}) as sum_{{ left }}{{ right }},
    {% endfor %}
    count(*) as voters
from per_voter
inner join all_items
    on slice {{ "is not distinct from" if "slice" in raw_parts else "=" }} own_slice
    and per_voter.voter = all_items.voter
{{ join_blocks("per_voter", ref("groupings"), ref("membership")) }}
where per_voter.n > 0
group by per_voter.slice, groupings.grouping_number, membership.block, per_voter.label_number
