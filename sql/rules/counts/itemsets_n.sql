-- One row per frequent itemset of {{ n }} items. `is_open` marks those to extend, and `is_refused` all of them if
-- that would take too much work, or if there are too many already.
{{ config(materialized="table") }}
with counted as (
    {% if on_bitsets %}
        select * from {{ ref("bitset_counts_" ~ n) }}
    {% else %}
        select
            prefix_number,
            item_number,
            count(*) as occurrences,
            {{ "count(*)" if roles.basket else total("weight") }} as count
        from {{ ref("extensions_" ~ n) }}
        group by prefix_number, item_number
    {% endif %}
),

found as (
    select
        counted.*,
        items.slice,
        items.baskets,
        items.is_consequent,
        {% if target_items %}
            {{ "prefixes.targets + " if n > 1 }}case when items.is_target then 1 else 0 end as targets,
        {% endif %}
        {{ "prefixes.itemset" if n > 1 else "','" }} || cast(counted.item_number as varchar) || ',' as itemset,
        cast(row_number() over (order by counted.prefix_number, counted.item_number) as integer) as itemset_number,
        {{ "prefixes.rules" if n > 1 else 0 }} as earlier_rules
    from counted
    inner join {{ ref("items") }} as items on counted.item_number = items.item_number
    {% if n > 1 %}
        inner join {{ ref("itemsets_" ~ (n - 1)) }} as prefixes on counted.prefix_number = prefixes.itemset_number
    {% endif %}
    where {{ is_frequent("counted.count", "items.baskets", settings) }}
),

sized as (
    select
        found.*,
        {% if target_items and n > 1 %}
            -- An itemset with no target makes no rule, but is stored like one.
            found.earlier_rules + sum(greatest(found.targets, 1)) over () as rules,
        {% else %}
            found.earlier_rules + {{ n if n > 1 else 0 }} * count(*) over () as rules,
        {% endif %}
        -- The rows that extending would make, and the most itemsets that they could be counted into.
        {% if target_items and n == longest - 1 %}
            sum(found.occurrences) over () * sizes.target_companions / {{ n + 1 }} as work,
            cast(count(*) over () as double)
            * least({{ ratio("sizes.frequent_items", n + 1) }}, {{ target_items | length }}) as candidates
        {% else %}
            sum(found.occurrences) over () * sizes.companions / {{ n + 1 }} as work,
            cast(count(*) over () as double) * sizes.frequent_items / {{ n + 1 }} as candidates
        {% endif %}
    from found
    cross join {{ ref("basket_size") }} as sizes
),

judged as (
    select
        *,
        rules > {{ limits.rules }}
        {% if n < longest %}
            or work > {{ limits.work }} or least(work, candidates) > {{ limits.candidates }}
        {% endif %}
            as is_refused
    from sized
)

select
    *,
    not is_refused and not is_consequent as is_open
from judged
