-- One row per cell and comparison: limits with the voter as the unit. Each side's rate gets Wilson's limits on its
-- effective size, and those are combined for the ratio and the difference (MOVER; Donner and Zou, 2012).
{{ config(materialized="table") }}
with sizes as (
    select *, {{ bounded_degrees("degrees") }} as df, {{ z_for(settings.confidence_level) }} as z
    from {{ ref("effective_sizes") }}
),

{{ t_quantile_steps("sizes", literal(settings.confidence_level), "z", "df") }},

limits as (
    select
        block_id,
        label_number,
        side,
        t,
        own_design_effect,
        other_design_effect,
        own_rate,
        other_rate,
        {{ wilson_low("own_rate", "own_size", "t") }} as own_low,
        {{ wilson_high("own_rate", "own_size", "t") }} as own_high,
        {{ wilson_low("other_rate", "other_size", "t") }} as other_low,
        {{ wilson_high("other_rate", "other_size", "t") }} as other_high
    from t_quantiles
)

select
    block_id,
    label_number,
    side,
    t,
    own_design_effect,
    other_design_effect,
    own_low,
    own_high,
    own_rate / nullif(other_rate, 0) as ratio,
    {{ ratio_low("own_rate", "own_low", "other_rate", "other_high") }} as ratio_low,
    {{ ratio_low("other_rate", "other_low", "own_rate", "own_high") }} as inverse_ratio_low,
    own_rate - other_rate - sqrt(power(own_rate - own_low, 2) + power(other_high - other_rate, 2)) as difference_low,
    own_rate - other_rate + sqrt(power(own_high - own_rate, 2) + power(other_rate - other_low, 2)) as difference_high
from limits
