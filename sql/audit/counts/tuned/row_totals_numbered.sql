-- The portable row_totals, grouped on as few small integers as the settings allow, so that DuckDB can count into an
-- array instead of a hash table. An unused row's block doesn't matter, so its fate takes the block's place.
{{ config(materialized="table") }}
with totals as (
    select
        {{ "votes.slice," if roles.slice_by }}
        {{ "groupings.grouping_number," if several_groupings }}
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
    {{ join_blocks("votes", ref("groupings") if several_groupings, ref("numbered_membership")) }}
    group by all
)

select
    {{ part_label("slice", raw_parts) if roles.slice_by else "''" }} as slice,
    {{ "totals.grouping_number" if several_groupings else 0 }} as grouping_number,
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
