-- One row: how many other frequent items the typical frequent item shares its basket with.
{{ config(materialized="table") }}
select
    coalesce({{ ratio("sum(size * (size - 1))", "sum(size)") }}, 0) as companions,
    {% if target_items %}
        -- The same, with none in a basket that has no target.
        coalesce({{ ratio("sum(case when first_target > 0 then size * (size - 1) end)", "sum(size)") }}, 0)
            as target_companions,
    {% endif %}
    (select count(case when items.may_be_frequent then 1 end) from {{ ref("items") }} as items) as frequent_items
from (
    select
        {{ "first_target," if target_items }}
        cast(array_length(item_numbers) as bigint) as size
    from {{ ref("basket_items") }}
) as sizes
