-- One row per quantile, the highest scores first.
{% set priced = settings.cost is not none %}
{% set totals = ref("quantile_uplift" if roles.treatment else "quantile_totals") %}
{% set won, won_so_far = ("extra", "cumulative_extra") if roles.treatment else ("positives", "captured") %}
with {{ lift_limit_steps(totals, "lift", "positives", "size", "all_positives", "all_size") }},

{{ lift_limit_steps("lift_limits", "cumulative", "captured", "reached", "all_positives", "all_size") }}
{% if priced %}
    ,

    profits as (
        select
            *,
            {{ won }} * {{ literal(settings.value) }} - size * {{ literal(settings.cost) }} as profit,
            {{ won_so_far }} * {{ literal(settings.value) }} - reached * {{ literal(settings.cost) }}
                as cumulative_profit,
            -- Rounding must not make a quantile that breaks even look as if it pays.
            1e-12 * (all_positives * {{ literal(settings.value) }} + all_size * {{ literal(settings.cost) }}) as margin
        from cumulative_limits
    ),

    -- A quantile is worth targeting if stopping at it, or later, beats every earlier stop and doing nothing.
    stops as (
        select
            *,
            max(cumulative_profit) over (partition by slice order by quantile desc) as best_from_here,
            max(cumulative_profit - profit) over (partition by slice order by quantile) as best_before
        from profits
    )
{% endif %}

select
    {{ "slice," if roles.slice_by }}
    quantile,
    min_score,
    size as count,
    positives,
    lift_rate as rate,
    lift_rate_low as rate_low,
    lift_rate_high as rate_high,
    {{ lift("positives", "size", "all_positives", "all_size") }} as lift,
    lift_low,
    lift_high,
    {{ lift("captured", "reached", "all_positives", "all_size") }} as cumulative_lift,
    cumulative_low as cumulative_lift_low,
    cumulative_high as cumulative_lift_high,
    {{ ratio("captured", "all_positives") }} as gain
    {% if priced %}
        ,
        profit,
        cumulative_profit,
        best_from_here > best_before + margin as target
    {% endif %}
    {% if roles.treatment %}
        ,
        treated_rate,
        control_rate,
        uplift,
        uplift_low,
        uplift_high,
        treated,
        controls
    {% endif %}
    {% if roles.treatment and priced %}
        ,
        cumulative_profit - extra_margin_below * {{ literal(settings.value) }} as cumulative_profit_low,
        cumulative_profit + extra_margin_above * {{ literal(settings.value) }} as cumulative_profit_high,
        cumulative_profit > extra_margin_below * {{ literal(settings.value) }} as clearly_pays
    {% endif %}
from {{ "stops" if priced else "cumulative_limits" }}
