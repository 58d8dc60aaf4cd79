-- One row per block, stratum and item: the block's counts beside the rest's, and its selections at everyone's rate.
{{ config(materialized="table" if is_stratified else "ephemeral") }}
{% set columns = "block_id, in_rest, stratum, item, exposed, selected, total_exposed, total_selected, global_rate" %}
select
    block_id,
    stratum,
    item,
    is_merged,
    exposed,
    selected,
    {{ without_own("total_exposed", "exposed") }} as rest_exposed,
    {{ without_own("total_selected", "selected") }} as rest_selected,
    exposed * global_rate as expected
from (
    select {{ columns }}, is_merged
    from {{ ref("shown_items") }}
    inner join {{ ref("item_baselines") }} using ({{ item_keys(roles, several_groupings, is_stratified) }})
    where not is_merged
    union all
    select {{ columns }}, true as is_merged
    from {{ ref("merged_items") }}
) as cells
