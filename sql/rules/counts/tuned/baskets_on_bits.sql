-- One row per fate, for basket_totals to read in place of baskets: its weight is the number of distinct ids.
{{ config(materialized="table") }}
select
    '' as slice,
    fate,
    count(*) as row_count,
    bit_count(bitstring_agg(
        cast(basket_id as bigint), cast({{ id_range[0] }} as bigint), cast({{ id_range[1] }} as bigint)
    )) as weight
from {{ ref("basket_rows") }}
group by fate
