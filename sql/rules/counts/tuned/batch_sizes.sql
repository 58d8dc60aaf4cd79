-- One row: the most baskets in a slice, and the most weights.
with sizes as (
    {% if roles.basket %}
        select
            baskets,
            1 as weights
        from {{ ref("basket_totals") }}
    {% else %}
        select
            count(*) as baskets,
            count(distinct weight) as weights
        from {{ ref("baskets") }}
        where {{ is_used("fate") }}
        group by slice
    {% endif %}
)

select
    greatest(max(baskets), 1) as baskets,
    greatest(max(weights), 1) as weights
from sizes
