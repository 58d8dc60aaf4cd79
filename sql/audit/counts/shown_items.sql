-- One row per block, stratum and item that it was shown, in the numbers and units that the statistics use.
{{ config(materialized="ephemeral") }}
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
