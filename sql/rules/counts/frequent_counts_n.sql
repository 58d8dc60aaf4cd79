-- One row per frequent itemset of {{ n }} items, as a prefix and a last item. `companions` is how many other items its
-- baskets hold on average, which tells the cost of extending it. It is NULL where its prefix's will do.
{{ config(materialized="ephemeral") }}
{% set others = "cast(array_length(extensions.item_numbers) - " ~ n ~ " as double)" %}
with counted as (
    {% if on_bitsets %}
        select * from {{ ref("bitset_counts_" ~ n) }}
    {% else %}
        select
            extensions.prefix_number,
            extensions.item_number,
            count(*) as occurrences,
            {{ "count(*)" if roles.basket else total("extensions.weight") }} as count,
            {% if target_items and n == longest - 1 %}
                -- Only baskets with a target are extended.
                avg(case when extensions.first_target > 0 then {{ others }} else 0 end) as companions
            {% elif n == 1 or (has_outsized_basket and n < longest) %}
                avg({{ others }}) as companions
            {% else %}
                cast(null as double) as companions
            {% endif %}
        from {{ ref("extensions_" ~ n) }} as extensions
        {% if checks_siblings %}
            -- The last item must be frequent in place of the one before it.
            inner join {{ ref("itemsets_" ~ (n - 1)) }} as siblings
                on extensions.family_number = siblings.prefix_number and extensions.item_number = siblings.item_number
        {% endif %}
        group by extensions.prefix_number, extensions.item_number
    {% endif %}
)

select
    counted.*,
    items.slice,
    items.baskets,
    {{ "items.is_target," if target_items }}
    items.is_consequent
from counted
inner join {{ ref("items") }} as items on counted.item_number = items.item_number
where {{ is_frequent("counted.count", "items.baskets", settings) }}
