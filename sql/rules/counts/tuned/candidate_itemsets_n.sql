-- One row per itemset of {{ n }} that may be frequent: an open itemset, and a later item that is frequent with all
-- but its last.
{{ config(materialized="ephemeral") }}
select
    prefixes.itemset_number as prefix_number,
    siblings.item_number
from {{ ref("itemsets_" ~ (n - 1)) }} as prefixes
inner join {{ ref("itemsets_" ~ (n - 1)) }} as siblings
    on
        prefixes.slice = siblings.slice
        and prefixes.prefix_number = siblings.prefix_number
        and prefixes.item_number < siblings.item_number
{% if target_items and n == longest %}
    inner join {{ ref("items") }} as items on siblings.item_number = items.item_number and items.is_target
{% endif %}
where prefixes.is_open{{ " and prefixes.itemset_number % " ~ passes ~ " = " ~ this_pass if passes > 1 }}
