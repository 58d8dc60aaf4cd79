{# What is counted beside cases and positives when there is a treatment. #}
{% set arm_counts = ["treated", "treated_positives", "controls", "control_positives"] %}

{# Steps that end in `uplift_limits`: `input`, which has the arm_counts and `z`, plus each arm's rate, their difference
   `uplift`, and its limits from each rate's Wilson limits (Newcombe's hybrid score). NULL where an arm is empty. #}
{% macro uplift_steps(input) -%}
    arm_rates as (
        select
            *,
            case when treated > 0 then {{ clip(ratio("treated_positives", "treated"), 0, 1) }} end as treated_rate,
            case when controls > 0 then {{ clip(ratio("control_positives", "controls"), 0, 1) }} end as control_rate
        from {{ input }}
    ),
    arm_limits as (
        select
            *,
            treated_rate - control_rate as uplift,
            {{ wilson_low("treated_rate", "nullif(treated, 0)", "z") }} as treated_low,
            {{ wilson_high("treated_rate", "nullif(treated, 0)", "z") }} as treated_high,
            {{ wilson_low("control_rate", "nullif(controls, 0)", "z") }} as control_low,
            {{ wilson_high("control_rate", "nullif(controls, 0)", "z") }} as control_high
        from arm_rates
    ),
    uplift_limits as (
        select
            *,
            uplift - {{ joint_margin("treated_rate - treated_low", "control_high - control_rate") }} as uplift_low,
            uplift + {{ joint_margin("treated_high - treated_rate", "control_rate - control_low") }} as uplift_high
        from arm_limits
    )
{%- endmacro %}

{# The margins of independent estimates add as squares. #}
{% macro joint_margin(one, other) -%}
    sqrt(power({{ one }}, 2) + power({{ other }}, 2))
{%- endmacro %}

{# Treated positives, less control positives scaled to the treated count. No controls scale to 0. #}
{% macro qini(treated, treated_positives, controls, control_positives) -%}
    ({{ treated_positives }} - coalesce(({{ control_positives }}) * {{ ratio(treated, controls) }}, 0))
{%- endmacro %}
