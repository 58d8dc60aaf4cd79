-- One row per grouping, block and stratum: the rows used, over all items.
{{ config(materialized="table") }}
select
    slice,
    grouping_number,
    stratum,
    block,
    {{ used_row_sums(roles) }},
    {{ total_selected("selected", roles) }} as sum_selected,
    {{ total("labels + 1") }} as labels
from {{ ref("row_totals") }}
inner join {{ ref("described_items") }} using (item)
where {{ is_used("fate") }}
group by slice, grouping_number, stratum, block
