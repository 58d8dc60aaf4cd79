-- One row per slate that looked like a ring in its own half: the log of its p-value in the other.
-- The halves share alpha equally. Within one, over all electorates, a slate's share falls with its rank.
{{ config(materialized="table") }}
with ranked as (
    select
        slate,
        half,
        row_number() over (partition by half order by {{ steady("ln_evidence") }} desc, slate asc) as place
    from {{ ref("slate_evidence") }}
    where not is_held_out and ln_evidence > 0
)

select
    ranked.slate,
    ln(2 * place * sum(1 / place) over (partition by ranked.half)) - coalesce(held_out.ln_evidence, 0) as ln_p_value
from ranked
left join {{ ref("slate_evidence") }} as held_out on ranked.slate = held_out.slate and held_out.is_held_out
