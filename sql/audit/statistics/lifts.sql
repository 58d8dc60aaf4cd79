-- One row per cell: its rates, its lift over everyone, the most that the lift could be, and Wilson's limits.
with rates as (
    select
        *,
        selected / exposed as rate,
        rest_selected / nullif(rest_exposed, 0) as rest_rate,
        global_selected / global_exposed as global_rate,
        {{ lift("selected", "exposed", "global_selected", "global_exposed") }} as lift,
        {{ z_for(settings.confidence_level) }} as z
    from {{ ref("contingency") }}
)

select
    block_id,
    label_number,
    rate,
    rest_rate,
    global_rate,
    lift,
    {{ tier("lift") }} as lift_tier,
    global_exposed / (global_selected - selected + exposed) as max_lift,
    exposed * global_rate as expected,
    {{ ratio("power(selected - exposed * global_rate, 2)", "exposed * global_rate") }} as chi_squared,
    {{ wilson_low("rate", "exposed", "z") }} as wilson_low,
    {{ wilson_high("rate", "exposed", "z") }} as wilson_high
from rates
