-- One row per item that was shown or is listed: how many labels it has.
{{ config(materialized="table") }}
with mentions as (
    select item, 1 as labels, case when kind = 'attribute' then 1 else 0 end as attributes, 0 as listings
    from {{ ref("labels") }}
    inner join {{ ref("label_numbers") }} using (label_number)
    union all
    select item, 0 as labels, 0 as attributes, 1 as listings
    from {{ ref("coded_items" if "item" in coded else "item_rows") }}
    union all
    {% if "item" in coded %}
        select code as item, 0 as labels, 0 as attributes, 0 as listings from {{ ref("item_codes") }}
    {% else %}
        select item, 0 as labels, 0 as attributes, 0 as listings from {{ ref("row_totals") }}
    {% endif %}
)

select
    item,
    cast(count(nullif(labels, 0)) as integer) as labels,
    max(attributes) = 1 as has_attribute,
    max(listings) = 1 as is_listed
from mentions
where item is not null
group by item
