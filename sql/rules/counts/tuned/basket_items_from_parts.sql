-- One row per basket, as in basket_items, where the lists were made a share of the baskets at a time.
{{ config(materialized="ephemeral") }}
{% for part in range(parts) %}
    select * from {{ ref("basket_items_" ~ part) }}
    {{ "union all" if not loop.last }}
{% endfor %}
