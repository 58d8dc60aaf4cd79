-- One row per block, stratum and label. `expected` is its selections at everyone's rate on the items that it saw.
{{ config(materialized="table") }}
with totals as (
    select
        block_id,
        stratum,
        label_number,
        sum(exposed) as exposed,
        sum(selected) as selected,
        sum(expected) as expected
    from {{ ref("item_cells") }}
    inner join {{ ref("item_labels") }} using (item)
    group by block_id, stratum, label_number
)

select audit_id, block_id, in_rest, stratum, label_number, exposed, selected, expected
from totals
inner join {{ ref("audit_blocks") }} using (block_id)
