-- One row per leader of round n, with its finer cuts unless together they leave too few voters or too small a gap.
{{ config(materialized="table") }}
with versions as (
    select false as is_refined, * from {{ ref("leaders_" ~ n) }}
    union all
    select
        true as is_refined,
        label,
        is_above,
        p_value,
        tests,
        {% for _ in traits %}
            {% set trait = loop.index0 %}
            coalesce(max(case when trait = {{ trait }} then low end), max(low_{{ trait }})) as low_{{ trait }},
            coalesce(max(case when trait = {{ trait }} then high end), max(high_{{ trait }})) as high_{{ trait }}
            {{- "," if not loop.last }}
        {% endfor %}
    from {{ ref("leaders_" ~ n) }}
    inner join {{ ref("finer_cuts_" ~ n) }} using (label)
    group by label, is_above, p_value, tests
),

sums as (
    select
        label,
        is_refined,
        is_above as leads_above,
        p_value,
        tests,
        {{ numbered("low", traits) }}
        {{ numbered("high", traits) }}
        {{ sums_of(moments) }}
    from {{ ref("remaining_" ~ n) }}
    inner join versions using (label)
    where {{ is_inside("versions", traits) }}
    group by all
)

select
    {{ n }} as search_round,
    label,
    is_above,
    p_value,
    -- About how much of the effect the luck of so many tests could not give.
    1 - sqrt(2 * ln(tests) / fit) as sure_share,
    {{ numbered("low", traits) }}
    {{ numbered("high", traits) }}
    {{ segment_effect() }} as round_effect
from ({{ against_rest("sums", ref("wholes_" ~ n), settings.min_voters) }}) as fitted
where is_above = leads_above and {{ reaches(either_way("round_effect"), "inconclusive") }}
qualify row_number() over (partition by label order by is_refined desc) = 1
