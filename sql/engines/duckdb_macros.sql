-- The audit's own formulas, for use in any query.
{% set rate = ratio("selected", "exposed") %}
{% set z = normal_quantile("confidence_level") %}
create or replace macro lift(selected, exposed, global_selected, global_exposed) as
({{ lift("selected", "exposed", "global_selected", "global_exposed") }});

create or replace macro lift_tier(lift) as ({{ tier("nullif(lift, cast('NaN' as double))") }});

create or replace macro odds_ratio(a, b, c, d) as
({{ odds_ratio("a", "b", "c", "d", "(" ~ zero_cell_patch(
    "cast(a as double)", "cast(b as double)", "cast(c as double)", "cast(d as double)"
) ~ ")") }});

create or replace macro wilson_low(selected, exposed, confidence_level := 0.95) as
({{ wilson_low(rate, "exposed", z) }});

create or replace macro wilson_high(selected, exposed, confidence_level := 0.95) as
({{ wilson_high(rate, "exposed", z) }});
