-- The portable voter_sums, added up from those of each range of voters.
{{ config(materialized="table") }}
with parts as (
    {% for part in range(parts) %}
        select * from {{ ref("voter_sums_" ~ part) }}
        {{ "union all" if not loop.last }}
    {% endfor %}
)

select
    slice,
    grouping_number,
    block,
    label_number,
    {{ total("voters") }} as voters,
    sum(sum_ss) as sum_ss,
    sum(sum_sn) as sum_sn,
    sum(sum_nn) as sum_nn
from parts
group by slice, grouping_number, block, label_number
