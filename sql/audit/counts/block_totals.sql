-- One row per grouping, block and stratum: the rows used, over all items.
{{ config(materialized="table") }}
select
    slice,
    grouping_number,
    stratum,
    block,
    {{ total("row_count") }} as row_count,
    {{ total("exposed") }} as exposed,
    {{ total("sign(selected)" if roles.amount else "selected") }} as selected,
    {{ total_where("row_count", "not has_attribute") }} as without_attribute,
    {{ total_where("row_count", "not is_listed") }} as unlisted,
    {{ total("labels + 1") }} as labels
from {{ ref("row_totals") }}
inner join {{ ref("described_items") }} using (item)
where {{ is_used("fate") }}
group by slice, grouping_number, stratum, block
