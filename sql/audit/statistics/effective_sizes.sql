-- One row per cell and comparison: both sides' rates, and how many independent votes each is worth.
-- Ratios compare with the rest, within strata. Lift compares with everyone else; often one row serves both.
{% set correlation = shared_correlation("plain_correlation", "plain_degrees", widest=4.0) %}
with shared as (
    select
        block_id,
        label_number,
        other.side,
        1 + {{ correlation }} * own.companions as own_design_effect,
        1 + {{ correlation }} * other.companions as other_design_effect,
        own.plain_degrees + other.plain_degrees as degrees
    from (select * from {{ ref("voter_correlations") }} where side = 'own') as own
    inner join (select * from {{ ref("voter_correlations") }} where side <> 'own') as other
        using (block_id, label_number)
    {% if paired %}
        where other.side = 'everyone'
        union all
        select
            block_id,
            label_number,
            'rest' as side,
            design_effect as own_design_effect,
            design_effect as other_design_effect,
            degrees
        from {{ ref("paired_designs") }}
    {% endif %}
),

{% set rates = "block_id, label_number, own_rate, other_rate, own_size, other_size" %}
rates as (
    {% if two_comparisons %}
        select {{ rates }}, 'rest' as side from {{ ref("odds_ratios") }}
        union all
    {% endif %}
    select
        block_id,
        label_number,
        selected / exposed as own_rate,
        (global_selected - selected) / nullif(global_exposed - exposed, 0) as other_rate,
        exposed as own_size,
        global_exposed - exposed as other_size,
        '{{ "everyone" if two_comparisons else "rest" }}' as side
    from {{ ref("contingency") }}
)

select
    block_id,
    label_number,
    side,
    own_rate,
    other_rate,
    own_design_effect,
    other_design_effect,
    own_size / own_design_effect as own_size,
    nullif(other_size, 0) / other_design_effect as other_size,
    degrees
from rates
inner join shared using (block_id, label_number, side)
