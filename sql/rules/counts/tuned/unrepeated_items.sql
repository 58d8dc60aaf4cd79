-- One row per frequent item, as in frequent_counts_1. Empty if a basket repeats one, since mentions then overcount.
with sizes as (
    select
        sum(array_length(item_numbers)) as entries,
        sum(array_length(item_numbers) * (array_length(item_numbers) - 1)) as pairs
    from {{ ref("basket_items") }}
)

select
    0 as prefix_number,
    items.item_number,
    items.mentions as occurrences,
    items.mentions as count,
    {{ ratio("sizes.pairs", "sizes.entries") }} as companions,
    items.slice,
    items.baskets,
    {{ "items.is_target," if target_items }}
    items.is_consequent
from {{ ref("items") }} as items
cross join sizes
where items.may_be_frequent
qualify sum(items.mentions) over () = sizes.entries
