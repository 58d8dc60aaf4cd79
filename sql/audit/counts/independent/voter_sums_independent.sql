-- One row per grouping, block and label. Every exposure is a voter with n = 1, so the totals are the voter sums.
{{ config(materialized="table") }}
select
    totals.slice,
    totals.grouping_number,
    totals.block,
    labels.label_number,
    {{ total("totals.exposed") }} as voters,
    cast(sum(totals.selected) as double) as sum_ss,
    cast(sum(totals.selected) as double) as sum_sn,
    cast(sum(totals.exposed) as double) as sum_nn
from {{ ref("item_totals") }} as totals
inner join {{ ref("item_labels") }} as labels on totals.item = labels.item
group by totals.slice, totals.grouping_number, totals.block, labels.label_number
