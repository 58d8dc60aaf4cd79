-- One row per frequent itemset.
{{ config(materialized="table") }}
{% for length in range(1, deepest + 1) %}
    select
        slice,
        baskets,
        {{ length }} as length,
        count,
        is_consequent,
        {{ "targets," if target_items }}
        refused_length
    from {{ ref("itemsets_" ~ length) }}
    {{ "union all" if not loop.last }}
{% endfor %}
