-- One row per cell: the figures that a sentence about it gives. Nothing here is a judgement.
with own_voters as (
    select block_id, label_number, voters from {{ ref("voter_correlations") }}
    where side = 'own'
),

cells as (
    {% if is_stratified %}
        select lifts.*, pooled.own_rate - pooled.other_rate as difference, pooled.compared_exposed
        from {{ ref("lifts") }} as lifts
        left join {{ ref("odds_ratios") }} as pooled
            on lifts.block_id = pooled.block_id and lifts.label_number = pooled.label_number
    {% else %}
        select *, rate - rest_rate as difference, case when rest_exposed > 0 then exposed end as compared_exposed
        from {{ ref("lifts") }}
    {% endif %}
)

select
    block_id,
    label_number,
    cast(voters as bigint) as voters,
    {% for name in ["exposed", "global_exposed"] %}
        {{ as_exposures(name, roles) }} as {{ name }},
    {% endfor %}
    {% for name in ["rate", "rest_rate", "global_rate", "difference"] %}
        {{ as_rate(name, roles) }} as {{ name }},
    {% endfor %}
    lift,
    difference * compared_exposed{{ " / events_per_amount" if roles.amount }} as extra,
    coalesce(compared_exposed / exposed, 0) as compared_share
from cells
inner join own_voters using (block_id, label_number)
{{ "inner join " ~ ref("audit_blocks") ~ " using (block_id)" if roles.amount }}
