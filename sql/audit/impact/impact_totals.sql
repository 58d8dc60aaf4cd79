-- One row per block and item that it was shown, over all strata. Placebo shuffles change no one's votes.
{% set is_summed = is_stratified or item_key_cells %}
{{ config(materialized="table" if is_summed else "ephemeral") }}
{% set key = "codes.item" if "item" in coded else "totals.item" %}
{% set item = "described.item_id" if item_key_cells else key %}
select
    totals.slice,
    totals.grouping_number,
    totals.block,
    cast({{ item }} as varchar) as item,
    {{ total("totals.exposed") ~ " as exposed" if is_summed else "totals.exposed" }},
    {{ total_selected("totals.selected", roles) ~ " as selected" if is_summed else "totals.selected" }}
from {{ ref("item_totals") }} as totals
{% if "item" in coded %}
    inner join {{ ref("item_codes") }} as codes on totals.item = codes.code
{% endif %}
{% if item_key_cells %}
    inner join {{ ref("item_rows") }} as described on {{ key }} = described.item
{% endif %}
where totals.grouping_number < {{ roles.block | length }}
{{ "group by totals.slice, totals.grouping_number, totals.block, " ~ item if is_summed }}
