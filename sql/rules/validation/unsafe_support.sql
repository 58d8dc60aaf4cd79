-- One row: the support to exceed, so that some length has no more itemsets than `allowed` for it.
with ranked as (
    select
        length,
        {{ ratio("count", "baskets") }} as support,
        row_number() over (partition by length order by {{ ratio("count", "baskets") }} desc) as place
    from {{ ref("itemsets") }}
)

select min(support) as support
from ranked
where
    {% for length, most in allowed.items() %}
        {{ "or" if not loop.first }} (length = {{ length }} and place = {{ most + 1 }})
    {% endfor %}
