-- One row per cell, with `paired`: how many votes are worth one independent vote when each voter is compared with
-- itself. It is more where voters differ in their own odds ratios.
{{ config(materialized="table") }}
with terms as (
    select
        *,
        {% for name in ["only_own", "only_rest"] %}
            {{ pair_terms[name] }} as {{ name }},
        {% endfor %}
        exposed * rest_exposed / size as weight
    from {{ with_alike(ref("stratum_tables"), ref, paired) }} as counted
),

voters as (
    select
        block_id,
        label_number,
        alike,
        sum(weight) as weight,
        sum(only_own) as only_own,
        sum(only_rest) as only_rest,
        sum({{ chance_term }}) as chance
    from terms
    group by block_id, label_number, alike, {{ pair_of("stratum") }}
),

sums as (
    select
        block_id,
        label_number,
        {% for name, (left, right) in pair_products.items() %}
            sum({{ left }} * {{ right }} / alike) as {{ name }},
        {% endfor %}
        sum(only_own) as only_own,
        sum(only_rest) as only_rest,
        sum(chance) as chance,
        cast(sum(alike) as double) as items
    from voters
    group by block_id, label_number
),

spread as (
    select *, {{ concentration() }} as concentration, {{ disagreement() }} as disagreement
    from sums
    inner join {{ ref("odds_ratios") }} using (block_id, label_number)
)

select
    block_id,
    label_number,
    {{ paired_design() }} + coalesce({{ scatter() }} / (
        1 / nullif(own_size * own_rate * (1 - own_rate), 0) + 1 / nullif(other_size * other_rate * (1 - other_rate), 0)
    ), 0) as design_effect,
    1 / concentration - 1 as degrees
from spread
