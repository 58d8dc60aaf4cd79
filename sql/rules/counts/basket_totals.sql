-- One row per slice: its baskets, and how many rows met each fate.
{{ config(materialized="table") }}
select
    slice,
    {% for name in basket_fates %}
        {{ total_where("row_count", "fate = " ~ basket_fate(name)) }} as {{ name }},
    {% endfor %}
    {{ total("row_count") }} as rows_read,
    {{ total_where("weight", "fate = " ~ basket_fate("used")) }} as baskets
from {{ ref("baskets") }}
group by slice
