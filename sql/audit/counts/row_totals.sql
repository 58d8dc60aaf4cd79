-- One row per grouping, block, item and fate: the first of the two passes over the votes.
-- Voters with no block have the block ''. Unused rows are kept, so that `checks` needs no pass of its own.
{{ config(materialized="table") }}
select
    {{ "votes.slice" if roles.slice_by else "cast('' as varchar) as slice" }},
    {{ "groupings.grouping_number" if grouping_count > 1 else "0 as grouping_number" }},
    {{ "votes.stratum" if is_stratified else "cast('' as varchar) as stratum" }},
    coalesce(membership.block, '') as block,
    votes.item,
    votes.fate,
    count(*) as row_count,
    {{ total("votes.exposed") if weighted else "count(*)" }} as exposed,
    {{ "sum(votes.squares) as squares," if roles.amount }}
    {{ total_selected("votes.selected", roles) }} as selected
from {{ ref("votes") }} as votes
{{ join_blocks("votes", ref("groupings"), ref("membership")) }}
group by
    {{ "votes.slice," if roles.slice_by }}
    {{ "groupings.grouping_number," if grouping_count > 1 }}
    {{ "votes.stratum," if is_stratified }}
    membership.block, votes.item, votes.fate
