-- One row per grouping, block and label.
-- Every exposure is a voter with n = m = 1 and s = t, so the totals are the voter sums.
{{ config(materialized="table") }}
select
    totals.slice,
    totals.grouping_number,
    totals.block,
    labels.label_number,
    {% for product in voter_products %}
        {% set squares = "squares" if roles.amount else "selected" %}
        cast(sum(totals.{{ {"ss": squares, "st": squares, "nn": "exposed", "nm": "exposed"}.get(product, "selected") }})
            as double) as sum_{{ product }},
    {% endfor %}
    {{ total("totals.exposed") }} as voters
from {{ ref("item_totals") }} as totals
inner join {{ ref("item_labels") }} as labels on totals.item = labels.item
group by totals.slice, totals.grouping_number, totals.block, labels.label_number
