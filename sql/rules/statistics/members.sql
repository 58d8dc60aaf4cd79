-- One row per frequent itemset and item in it, with the itemset of its other items. Empty if the input has an error.
{{ config(materialized="table") }}
with split as (
    select
        itemsets.*,
        unnest(string_split(substring(itemsets.itemset, 2, length(itemsets.itemset) - 2), ',')) as member
    from {{ ref("targeted_itemsets" if target_items else "itemsets") }} as itemsets
    where {{ has_no_error(ref("basket_checks")) }}
)

select
    split.slice,
    split.baskets,
    split.itemset_key,
    split.length,
    split.count,
    items.item_number,
    items.label,
    items.is_consequent,
    {{ "items.is_target," if target_items }}
    singles.count as item_count,
    others.itemset_key as others_key
from split
inner join {{ ref("items") }} as items on cast(split.member as integer) = items.item_number
inner join {{ ref("itemsets_1") }} as singles on items.item_number = singles.item_number
left join {{ ref("itemsets") }} as others on {{ without_item("split.itemset", "split.member") }} = others.itemset
