-- One row per block, stratum and item: the block's counts beside the rest's, and its selections at everyone's rate.
-- An item that can't be compared by itself is merged with others that have the same labels, under the first of them.
{{ config(materialized="table") }}
with shown as (
    select
        audit_id,
        block_id,
        in_rest,
        stratum,
        item,
        {{ in_trials("cast(exposed as double)", roles) }} as exposed,
        {{ in_events("cast(selected as double)", roles) }} as selected
    from {{ ref("item_totals") }}
    inner join {{ ref("audit_blocks") }} using (slice, grouping_number, block)
),

items as (
    select
        audit_id,
        stratum,
        item,
        count(*) < 2 or {{ sum_of_rest("exposed") }} = 0 as is_merged,
        {{ sum_of_rest("exposed") }} as total_exposed,
        {{ sum_of_rest("selected") }} as total_selected,
        sum(selected) / sum(exposed) as global_rate
    from shown
    group by audit_id, stratum, item
),

label_sets as (
    select
        item,
        string_agg(cast(label_number as varchar), ',' order by cast(label_number as varchar)) as label_set
    from {{ ref("item_labels") }}
    where item in (select items.item from items where items.is_merged)
    group by item
),

firsts as (
    select
        item,
        min(item) over (partition by label_set) as first_item
    from label_sets
),

merged as (
    select
        audit_id,
        block_id,
        in_rest,
        stratum,
        first_item as item,
        sum(exposed) as exposed,
        sum(selected) as selected
    from shown
    inner join items using (audit_id, stratum, item)
    inner join firsts using (item)
    where is_merged
    group by audit_id, block_id, in_rest, stratum, first_item
),

{% set columns = "block_id, in_rest, stratum, item, exposed, selected" %}
{% set same_item = "over (partition by audit_id, stratum, item)" %}
cells as (
    select {{ columns }}, is_merged, total_exposed, total_selected, global_rate
    from shown
    inner join items using (audit_id, stratum, item)
    where not is_merged
    union all
    select
        {{ columns }},
        true as is_merged,
        {{ sum_of_rest("exposed") }} {{ same_item }} as total_exposed,
        {{ sum_of_rest("selected") }} {{ same_item }} as total_selected,
        sum(selected) {{ same_item }} / sum(exposed) {{ same_item }} as global_rate
    from merged
)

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
from cells
