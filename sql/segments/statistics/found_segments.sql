-- One row per winner of any round, counted over everyone who meets its condition, as an audit would count it.
-- A later winner must stand out both with and without the earlier ones' voters, and has the weaker of the two effects.
{{ config(materialized="table") }}
with winners as (
    {% for number in range(1, rounds + 1) %}
        select * from {{ ref("winners_" ~ number) }}
        {{ "union all" if not loop.last }}
    {% endfor %}
),

counted as (
    select
        winners.*,
        {% for name in ["voters", "exposed", "selected", "expected"] %}
            sum(case when {{ is_inside("winners", traits) }} then {{ name }} else 0 end) as {{ name }},
            sum(case when {{ is_inside("winners", traits) }} then 0 else {{ name }} end) as rest_{{ name }}
            {{- "," if not loop.last }}
        {% endfor %}
    from winners
    inner join {{ ref("profile_sums") }} as profiles on winners.label = profiles.label
    group by all
),

measured as (
    select *, {{ segment_effect() }} as whole_effect from counted
)

select
    *,
    case when is_above then least(whole_effect, round_effect) else greatest(whole_effect, round_effect) end as effect,
    {{ either_way("effect") }} as strength,
    row_number() over (order by round(sure_share * ln(least(strength, 100)), 7) desc, label asc, search_round asc)
        as segment
from measured
where (whole_effect > 1) = is_above and {{ reaches(either_way("whole_effect"), "inconclusive") }}
