-- One row per slice, item and fate, in the shape that the audit's row checks read.
{{ config(materialized="table") }}
with counted as (
    select slice, item, item_number, fate, count(*) as row_count, sum(selected) as selected
    from {{ ref("numbered_votes") }}
    group by slice, item, item_number, fate
),

settled as (
    {% if settings.selections_only %}
        -- Of a voter's selections of one item, `marks` kept one.
        select slice, item, fate, coalesce(items.selected, row_count) as row_count, items.selected
        from counted
        left join {{ ref("item_rates") }} as items on counted.item_number = items.item_number and {{ is_used("fate") }}
        union all
        select slice, item, {{ fate("superseded") }} as fate, row_count - items.selected as row_count, 0 as selected
        from counted
        inner join {{ ref("item_rates") }} as items using (item_number)
        where {{ is_used("fate") }}
    {% else %}
        select slice, item, fate, row_count, selected from counted
    {% endif %}
)

select
    *,
    row_count as exposed,
    0 as grouping_number,
    '' as stratum,
    '' as block
from settled
