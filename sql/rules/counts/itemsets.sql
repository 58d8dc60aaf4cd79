-- One row per frequent itemset.
{{ config(materialized="table") }}
{% for length in range(1, deepest + 1) %}
    select
        slice,
        baskets,
        itemset,
        cast(itemset_number as bigint) * {{ deepest }} + {{ length }} as itemset_key,
        {{ length }} as length,
        count,
        is_consequent,
        {{ "targets," if target_items }}
        is_refused
    from {{ ref("itemsets_" ~ length) }}
    {{ "union all" if not loop.last }}
{% endfor %}
