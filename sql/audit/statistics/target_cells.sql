-- One row per block and label that it is suspected of favouring, in every slice.
{{ config(materialized="table") }}
select block_id, label_number
from {{ ref("targets") }}
inner join {{ ref("audit_blocks") }} using (grouping_number, block)
inner join {{ ref("label_numbers") }} using (label)
where kind = 'attribute'
