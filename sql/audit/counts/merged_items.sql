-- One row per block, stratum and set of labels: the items that can't be compared by themselves, merged under the
-- first of them, with everyone's rate and the rest's counts.
{{ config(materialized="table") }}
with lonely as (
    select * from {{ ref("item_baselines") }}
    where is_merged
),

label_sets as (
    select
        item,
        string_agg(cast(label_number as varchar), ',' order by cast(label_number as varchar)) as label_set
    from {{ ref("item_labels") }}
    where item in (select lonely.item from lonely)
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
    from {{ ref("shown_items") }}
    inner join lonely using ({{ item_keys(roles, several_groupings, is_stratified) }})
    inner join firsts using (item)
    group by audit_id, block_id, in_rest, stratum, first_item
)

{% set same_item = "over (partition by audit_id, stratum, item)" %}
select
    *,
    {{ sum_of_rest("exposed") }} {{ same_item }} as total_exposed,
    {{ sum_of_rest("selected") }} {{ same_item }} as total_selected,
    sum(selected) {{ same_item }} / sum(exposed) {{ same_item }} as global_rate
from merged
