-- One row per candidate itemset of {{ n }}: the baskets that hold it, counted on bitsets.
{{ config(materialized="ephemeral") }}
with batches as (
    select
        candidates.prefix_number,
        candidates.item_number,
        added.weight,
        bit_count(prefixes.bits & added.bits) as holders
    from {{ ref("bitsets_" ~ (n - 1)) }} as prefixes
    inner join {{ ref("candidate_itemsets_" ~ n) }} as candidates on prefixes.itemset_number = candidates.prefix_number
    inner join {{ ref("item_bitsets") }} as added
        on
            candidates.item_number = added.item_number
            and prefixes.weight = added.weight
            and prefixes.batch = added.batch
)

select
    prefix_number,
    item_number,
    {{ total("holders") }} as occurrences,
    {{ total("holders * weight") }} as count,
    cast(null as double) as companions
from batches
group by prefix_number, item_number
