-- One row per frequent itemset that a rule for a target item needs: those that hold one, and their antecedents.
with needed as (
    -- Taking out a target that the itemset doesn't hold leaves the itemset itself.
    select {{ without_item("itemsets.itemset", "items.item_number") }} as itemset
    from {{ ref("itemsets") }} as itemsets
    inner join {{ ref("items") }} as items on itemsets.slice = items.slice
    where itemsets.targets > 0 and items.is_target and items.may_be_frequent
    union distinct
    select itemset
    from {{ ref("itemsets") }}
    where targets > 0
)

select itemsets.*
from {{ ref("itemsets") }} as itemsets
inner join needed on itemsets.itemset = needed.itemset
