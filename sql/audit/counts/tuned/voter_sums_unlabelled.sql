-- The portable voter_sums where no item has a label: a voter's totals are all that there is to sum.
{{ config(materialized="table") }}
{% set counts = {"s": "selected", "t": "selected", "n": "exposed", "m": "exposed"} %}
select
    '' as slice,
    0 as grouping_number,
    coalesce(block_0, '') as block,
    0 as label_number,
    {% for left, right in voter_products %}
        sum(cast({{ counts[left] }} as double) * {{ counts[right] }}) as sum_{{ left }}{{ right }},
    {% endfor %}
    count(*) as voters
from {{ ref("votes_by_voter") }}
where exposed > 0
group by block_0
