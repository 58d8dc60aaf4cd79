-- One row per cell: all else that describes it, with limits. Only the full tables need these.
with gaps as (
    select
        block_id,
        label_number,
        ratio as rate_ratio,
        ratio_low as rate_ratio_low,
        1 / nullif(inverse_ratio_low, 0) as rate_ratio_high,
        difference_low,
        difference_high,
        odds_ratio,
        {{ decay("t * sqrt(own_design_effect * own_odds_variance + other_design_effect * other_odds_variance)") }}
            as odds_margin
    from {{ ref("intervals") }}
    inner join {{ ref("odds_ratios") }} using (block_id, label_number)
    where side = 'rest'
),

baselines as (
    select block_id, label_number, own_low, own_high, ratio_low, inverse_ratio_low
    from {{ ref("intervals") }}
    where side = '{{ "everyone" if two_comparisons else "rest" }}'
)

select
    block_id,
    label_number,
    {{ as_exposures("rest_exposed", roles) }} as rest_exposed,
    {% for name in ["selected", "rest_selected", "global_selected"] %}
        {{ as_selections(name, roles) }} as {{ name }},
    {% endfor %}
    {{ as_rate("own_low", roles) }} as rate_low,
    {{ as_rate("own_high", roles) }} as rate_high,
    {{ lift_low("ratio_low", "exposed / global_exposed") }} as lift_low,
    {{ lift_high("inverse_ratio_low", "exposed / global_exposed") }} as lift_high,
    {{ tier("lift") }} as lift_tier,
    exposed * global_rate{{ " / events_per_amount" if roles.amount }} as expected,
    {{ ratio("power(selected - exposed * global_rate, 2)", "exposed * global_rate") }} as chi_squared,
    {{ unless_amount(wilson_low("rate", "exposed", "z"), roles) }} as wilson_low,
    {{ unless_amount(wilson_high("rate", "exposed", "z"), roles) }} as wilson_high,
    {{ unless_amount("global_exposed / (global_selected - selected + exposed)", roles) }} as max_lift,
    {{ unless_amount("odds_ratio", roles) }} as odds_ratio,
    {{ unless_amount("odds_ratio * odds_margin", roles) }} as odds_ratio_low,
    {{ unless_amount("odds_ratio / odds_margin", roles) }} as odds_ratio_high,
    rate_ratio,
    rate_ratio_low,
    rate_ratio_high,
    {{ as_rate("difference_low", roles) }} as difference_low,
    {{ as_rate("difference_high", roles) }} as difference_high
from (select *, {{ z_for(settings.confidence_level) }} as z from {{ ref("lifts") }}) as cells
inner join baselines using (block_id, label_number)
left join gaps using (block_id, label_number)
{{ "inner join " ~ ref("audit_blocks") ~ " using (block_id)" if roles.amount }}
