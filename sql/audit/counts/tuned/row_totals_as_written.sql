-- The portable row_totals, where every row of a voter names the same block, so that none needs looking up.
{{ config(materialized="table") }}
select
    {{ part_label("slice", raw_parts) }} as slice,
    0 as grouping_number,
    {{ part_label("stratum", raw_parts) }} as stratum,
    coalesce(block_0, '') as block,
    item,
    fate,
    row_count,
    exposed,
    {{ "squares," if roles.amount }}
    selected
from {{ ref("votes_by_item") }}
