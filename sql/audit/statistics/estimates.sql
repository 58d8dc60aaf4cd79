-- One row per cell: everything that describes it, with its limits. Nothing here is a judgement.
with gaps as (
    select
        block_id,
        label_number,
        ratio as rate_ratio,
        ratio_low as rate_ratio_low,
        1 / nullif(inverse_ratio_low, 0) as rate_ratio_high,
        difference,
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
),

voters as (
    select block_id, label_number, voters from {{ ref("voter_correlations") }}
    where side = 'own'
)

select
    block_id,
    label_number,
    {% for count in ["voters", "exposed", "selected", "rest_exposed", "rest_selected", "global_exposed",
        "global_selected"] %}
        cast({{ count }} as bigint) as {{ count }},
    {% endfor %}
    rate,
    rest_rate,
    global_rate,
    wilson_low,
    wilson_high,
    own_low as rate_low,
    own_high as rate_high,
    lift,
    {{ lift_low("ratio_low", "exposed / global_exposed") }} as lift_low,
    {{ lift_high("inverse_ratio_low", "exposed / global_exposed") }} as lift_high,
    max_lift,
    lift_tier,
    expected,
    chi_squared,
    odds_ratio,
    odds_ratio * odds_margin as odds_ratio_low,
    odds_ratio / odds_margin as odds_ratio_high,
    rate_ratio,
    rate_ratio_low,
    rate_ratio_high,
    difference,
    difference_low,
    difference_high,
    difference * exposed as extra
from {{ ref("contingency") }}
inner join {{ ref("lifts") }} using (block_id, label_number)
inner join voters using (block_id, label_number)
inner join baselines using (block_id, label_number)
left join gaps using (block_id, label_number)
