-- One row per audit, stratum and item: everyone's rate and the rest's counts, and whether it can be compared by itself.
{{ config(materialized="table") }}
select
    {{ item_keys(roles, several_groupings, is_stratified) }},
    count(*) < 2 or {{ sum_of_rest("exposed") }} = 0 as is_merged,
    {{ sum_of_rest("exposed") }} as total_exposed,
    {{ sum_of_rest("selected") }} as total_selected,
    sum(selected) / sum(exposed) as global_rate
from {{ ref("shown_items") }}
group by {{ item_keys(roles, several_groupings, is_stratified) }}
