-- One row per grouping, block and label: sums over voters of products of their counts.
-- A voter selected s of n exposures to the label, and t of m to all items.
-- The second pass over the votes. Squares are doubles, since counts in the billions would overflow.
{{ config(materialized="table") }}
with per_voter as (
    select
        {{ "votes.slice," if roles.slice_by }}
        votes.voter,
        labels.label_number,
        cast({{ "sum(votes.exposed)" if weighted else "count(*)" }} as double) as n,
        -- Naming the label keeps DuckDB from first summing by voter and item, which merges next to nothing.
        cast(sum(case when labels.label_number >= 0 then votes.selected end) as double) as s
    from {{ ref("used_votes") }} as votes
    inner join {{ ref("item_labels") }} as labels on votes.item = labels.item
    group by {{ "votes.slice, " if roles.slice_by }}votes.voter, labels.label_number
),

all_items as (
    select
        {{ "own.slice as own_slice," if roles.slice_by }}
        own.voter,
        groupings.grouping_number,
        coalesce(membership.block, '') as block,
        alike,
        own.s as t,
        own.n as m
    from {{ with_alike("per_voter", ref, paired, "voter") }} as own
    {{ join_blocks("own", ref("groupings"), ref("membership")) }}
    where own.label_number = 0
)

select
    {{ "per_voter.slice" if roles.slice_by else "cast('' as varchar) as slice" }},
    all_items.grouping_number,
    all_items.block,
    per_voter.label_number,
    {% for left, right in voter_products %}
        sum(alike * {{ left }} * {{ right }}) as sum_{{ left }}{{ right }},
    {% endfor %}
    {{ total("alike") }} as voters
from per_voter
inner join all_items on per_voter.voter = all_items.voter{{ " and slice = own_slice" if roles.slice_by }}
where per_voter.n > 0
group by {{ "per_voter.slice, " if roles.slice_by }}all_items.grouping_number, all_items.block, per_voter.label_number
