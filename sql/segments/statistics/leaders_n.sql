-- One row per label with a segment beyond chance in round n: the best, with its limits on each trait in steps.
-- Bonferroni's correction is shared equally among labels, then depths, then sets of traits, then their segments.
{{ config(materialized="table") }}
with compared as (
    {{ against_rest(ref("crossings_" ~ n), ref("wholes_" ~ n), settings.min_voters) }}
),

scored as (
    select
        label,
        {{ numbered("part", slots) }}
        is_above,
        tested,
        fit,
        {{ segment_effect() }} as effect,
        -- Whichever scatters most, so that a few keen voters on either side prove nothing.
        sqrt(greatest(deviance, 0) / greatest(whole_dispersion, {{ dispersion() }}, {{ dispersion("rest_") }})) as z,
        tested > rest_tested as is_majority,
        count(*) over (partition by label, trait_set) * set_share
        * (select count(*) from {{ ref("searched_labels") }}) as tests
    from compared
    inner join {{ ref("trait_sets") }} using (trait_set)
),

best as (
    select *, {{ normal_tail("z") }} * tests as p_value
    from scored
    where p_value <= {{ literal(settings.alpha) }} and {{ reaches(either_way("effect"), "inconclusive") }}
    -- Another trait must fit better by more than its extra tests would give. Of two mirror images, take the smaller.
    qualify row_number() over (
        partition by label
        order by
            round(fit - 2 * ln(tests) - case when is_majority then {{ search.cut_cost }} else 0 end, 5) desc,
            {{ numbered("part", slots) }} tested asc
    ) = 1
)

select
    label,
    is_above,
    p_value,
    tests,
    {% for _ in traits %}
        max(case when trait = {{ loop.index0 }} then low end) as low_{{ loop.index0 }},
        max(case when trait = {{ loop.index0 }} then high end) as high_{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
from best
inner join {{ ref("trait_conditions") }} on condition_number in ({{ numbered("part", slots) }} 0)
group by label, is_above, p_value, tests
