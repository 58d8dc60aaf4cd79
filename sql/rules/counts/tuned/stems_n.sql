-- One row per itemset that may begin a frequent itemset of {{ n }}: those one shorter that have a later sibling, and
-- their beginnings. Nothing else is worth extending.
{{ config(materialized="table") }}
with stems_{{ n - 1 }} as (
    select
        itemset_number,
        prefix_number,
        item_number,
        is_open
    from {{ ref("itemsets_" ~ (n - 1)) }}
    where is_open and later_siblings > 0
){{ "," if n > 2 }}
{% for length in range(n - 2, 0, -1) %}
    stems_{{ length }} as (
        select
            itemset_number,
            prefix_number,
            item_number,
            is_open
        from {{ ref("itemsets_" ~ length) }}
        where itemset_number in (select longer.prefix_number from stems_{{ length + 1 }} as longer)
    ){{ "," if not loop.last }}
{% endfor %}

{% for length in range(1, n) %}
    select
        *,
        {{ length }} as length
    from stems_{{ length }}
    {{ "union all" if not loop.last }}
{% endfor %}
