-- One row per cell that shares a stratum with the rest: both sides' rates and their odds ratio, pooled over strata
-- with Mantel-Haenszel weights. With no strata these are the plain ones.
{{ config(materialized="table") }}
{% set summed = "sum" if is_stratified else "" %}
with sums as (
    select
        block_id,
        label_number,
        {% for name, term in pair_terms.items() %}
            {{ summed }}({{ term }}) as {{ name }},
        {% endfor %}
        {{ summed }}(exposed * rest_exposed / size) as weight,
        {{ summed }}(exposed) as compared_exposed
    from {{ ref("stratum_tables") }}
    {{ "group by block_id, label_number" if summed }}
),

rates as (
    select *, {{ pooled_rates() }}
    from sums
),

tables as (
    select
        *,
        own_rate * own_size as own_yes,
        (1 - own_rate) * own_size as own_no,
        other_rate * other_size as rest_yes,
        (1 - other_rate) * other_size as rest_no
    from rates
),

patched as (
    select *, {{ zero_cell_patch("own_yes", "own_no", "rest_yes", "rest_no") }} as patch
    from tables
)

select
    block_id,
    label_number,
    weight,
    compared_exposed,
    own_rate,
    other_rate,
    own_size,
    other_size,
    case
        when only_own > 0 and only_rest > 0 then only_own / only_rest
        else {{ odds_ratio("own_yes", "own_no", "rest_yes", "rest_no", "patch") }}
    end as odds_ratio,
    -- Each side's part of Woolf's variance of its logarithm.
    1 / (own_yes + patch) + 1 / (own_no + patch) as own_odds_variance,
    1 / (rest_yes + patch) + 1 / (rest_no + patch) as other_odds_variance
from patched
