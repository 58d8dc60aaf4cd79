-- The portable row_totals, grouped on as few small integers as the settings allow, so that DuckDB can count into an
-- array instead of a hash table. An unused row's block doesn't matter, so its fate takes the block's place.
{{ config(materialized="table") }}
-- A pass for each grouping keeps to arrays. Very many groupings share one pass, or the arrays would fill memory.
{% set passes = range(grouping_count) if grouping_count <= 64 else [none] %}
with totals as (
    {% for grouping in passes %}
        select
            {{ "votes.slice," if roles.slice_by }}
            {{ "groupings.grouping_number" if grouping is none else grouping }} as grouping_number,
            {{ "votes.stratum," if is_stratified }}
            case
                when {{ is_used("votes.fate") }} then coalesce(membership.block_number, 0) else -votes.fate
            end as bucket,
            votes.item,
            count(*) as row_count,
            {{ total("votes.exposed") if weighted else "count(*)" }} as exposed,
            {{ "sum(votes.squares) as squares," if roles.amount }}
            {{ total_selected("votes.selected", roles) }} as selected
        from {{ ref("votes") }} as votes
        {% if grouping is none %}
            {{ join_blocks("votes", ref("groupings"), ref("numbered_membership")) }}
        {% else %}
            left join (
                select * from {{ ref("numbered_membership") }} where grouping_number = {{ grouping }}
            ) as membership
                on votes.voter = membership.voter
        {% endif %}
        group by all
        {{ "union all" if not loop.last }}
    {% endfor %}
)

select
    {{ part_label("slice", raw_parts) if roles.slice_by else "''" }} as slice,
    totals.grouping_number,
    {{ part_label("stratum", raw_parts) if is_stratified else "''" }} as stratum,
    block_numbers.block,
    totals.item,
    greatest(-totals.bucket, 0) as fate,
    totals.row_count,
    totals.exposed,
    {{ "totals.squares," if roles.amount }}
    totals.selected
from totals
inner join {{ ref("block_numbers") }} as block_numbers on greatest(totals.bucket, 0) = block_numbers.block_number
