-- One row per block and item that it was shown, over all strata. Placebo shuffles change no one's votes.
{{ config(materialized="table") }}
{% set item = "described.item_id" if item_key_cells else "totals.item" %}
select
    totals.slice,
    totals.grouping_number,
    totals.block,
    cast({{ item }} as varchar) as item,
    {{ total("totals.exposed") }} as exposed,
    {{ total_selected("totals.selected", roles) }} as selected
from {{ ref("item_totals") }} as totals
{% if item_key_cells %}
    inner join {{ ref("item_rows") }} as described on totals.item = described.item
{% endif %}
where totals.grouping_number < {{ roles.block | length }}
group by totals.slice, totals.grouping_number, totals.block, {{ item }}
