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
        cast(sum(votes.selected) as double) as s
    from {{ ref("coded_votes" if coded else "used_votes") }} as votes
    inner join {{ ref("item_labels") }} as labels on votes.item = labels.item
    {{ "where " ~ in_part(voter_range) if voter_range != (none, none) }}
    group by {{ "votes.slice, " if roles.slice_by }}votes.voter, labels.label_number
),

all_items as (
    select {{ "slice as own_slice, " if roles.slice_by }}voter, s as t, n as m from per_voter
    where label_number = 0
),

{% set grouping = ("membership" if coded else "groupings") ~ ".grouping_number" %}
{% set block = "block_number" if coded else "block" %}
sums as (
    select
        {{ "per_voter.slice," if roles.slice_by }}
        {{ grouping }},
        membership.{{ block }},
        per_voter.label_number,
        {% for left, right in voter_products %}
            sum({{ left }} * {{ right }}) as sum_{{ left }}{{ right }},
        {% endfor %}
        count(*) as voters
    from per_voter
    inner join all_items on per_voter.voter = all_items.voter{{ " and slice = own_slice" if roles.slice_by }}
    {% if coded %}
        inner join {{ ref("coded_membership") }} as membership on per_voter.voter = membership.voter
    {% else %}
        {{ join_blocks("per_voter", ref("groupings"), ref("membership")) }}
    {% endif %}
    where per_voter.n > 0
    group by {{ "per_voter.slice, " if roles.slice_by }}{{ grouping }}, membership.{{ block }}, per_voter.label_number
)

select
    {{ slice_label(roles, coded) }} as slice,
    grouping_number,
    coalesce(block, '') as block,
    label_number,
    sum_{{ voter_products | join(", sum_") }},
    voters
from sums
{{ "inner join " ~ ref("block_numbers") ~ " using (block_number)" if coded }}
{{ join_labels("sums", "slice", ref("slice_codes")) if "slice" in coded }}
