-- One row per cell and comparison: how many independent votes each side is worth, since voters repeat themselves.
-- The verdict compares with the rest, within strata; lift compares with everyone else. Often one row serves both.
{% set keys = "slice, grouping_number, label_number, for_verdict" %}
with voter_counts as (
    select
        *,
        case when voters > 1 then cast(exposed as double) * exposed / sum_nn - 1 else 0 end as degrees
    from {{ ref("contingency") }}
),

-- `excess` is the variance between voters beyond chance; `most_excess` is what full correlation would give.
spreads as (
    select
        voter_counts.*,
        purposes.for_verdict,
        not purposes.for_verdict or {{ in_rest(settings) }} as in_rest,
        case
            when degrees > 0
                then (sum_ss - 2 * rate * sum_sn + rate * rate * sum_nn) * (degrees + 1) / degrees
                    - rate * (1 - rate) * exposed
            else 0
        end as excess,
        case when degrees > 0 then rate * (1 - rate) * (sum_nn - exposed) else 0 end as most_excess
    from voter_counts
    cross join (values (true){{ ", (false)" if two_comparisons }}) as purposes (for_verdict)
),

sides as (
    select
        *,
        {% for column in ["voters", "exposed", "selected"] %}
            {{ rest_sum(column, keys) }} as rest_{{ column }},
        {% endfor %}
        {% for column in ["sum_ss", "sum_nn", "degrees", "excess", "most_excess"] %}
            {{ rest_sum(column, keys, "double") }} as rest_{{ column }}{{ "," if not loop.last }}
        {% endfor %}
    from spreads
),

measured as (
    select
        *,
        {{ ratio("rest_selected", "rest_exposed") }} as rest_rate,
        {{ clip("coalesce(" ~ ratio("excess", "most_excess") ~ ", 0)", 0, 1) }} as own_correlation,
        {{ clip("coalesce(" ~ ratio("rest_excess", "rest_most_excess") ~ ", 0)", 0, 1) }} as others_correlation
    from sides
),

-- A small side can't measure its own correlation, so it borrows the larger one.
correlated as (
    select
        *,
        greatest(own_correlation, others_correlation) as correlation,
        case
            when rest_degrees < degrees - 1e-6 then greatest(own_correlation, others_correlation)
            else others_correlation
        end as rest_correlation
    from measured
),

designs as (
    select
        *,
        {{ design_effect("correlation", "voters", "exposed", "sum_nn") }} as design_effect,
        {{ design_effect("rest_correlation", "rest_voters", "rest_exposed", "rest_sum_nn") }} as rest_design_effect
    from correlated
)

select
    *,
    case when for_verdict then pooled_rate else rate end as own_rate,
    case when for_verdict then pooled_rest_rate else rest_rate end as other_rate,
    case when for_verdict then pooled_size else exposed end / design_effect as own_size,
    case when for_verdict then pooled_rest_size else rest_exposed end / rest_design_effect as other_size,
    {{ bounded_degrees("degrees + rest_degrees") }} as df,
    {{ z_for(settings.confidence_level) }} as z
from designs
