-- One row per grouping, block and label. Every exposure is a voter with n = m = 1 and s = t, so the totals are the voter sums.
{{ config(materialized="table") }}
select
    totals.slice,
    totals.grouping_number,
    totals.block,
    labels.label_number,
    {% for product in voter_products %}
        cast(sum(totals.{{ "exposed" if product in ("nn", "nm") else "selected" }}) as double) as sum_{{ product }},
    {% endfor %}
    {{ total("totals.exposed") }} as voters
from {{ ref("item_totals") }} as totals
inner join {{ ref("item_labels") }} as labels on totals.item = labels.item
group by totals.slice, totals.grouping_number, totals.block, labels.label_number
