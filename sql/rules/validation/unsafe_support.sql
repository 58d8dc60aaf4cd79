-- One row: the support to exceed, so that some length has no more itemsets than `allowed` for it.
with ranked as (
    select
        length,
        {{ ratio("count", "baskets") }} as support,
        count(*) over (partition by length) as found,
        row_number() over (partition by length order by {{ ratio("count", "baskets") }} desc) as place
    from {{ ref("itemsets") }}
)

select min(support) as support
from ranked
-- Counting may have stopped partway through a length that has too many.
where (length = 1 or found <= {{ limits.rules }}) and (
    {% for length, most in allowed.items() %}
        {{ "or" if not loop.first }} (length = {{ length }} and place = {{ most + 1 }})
    {% endfor %}
)
