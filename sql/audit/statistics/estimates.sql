-- One row per cell: the figures that a sentence about it gives. Nothing here is a judgement.
with gaps as (
    select block_id, label_number, sizes.own_rate - sizes.other_rate as difference, compared_exposed
    from {{ ref("effective_sizes") }} as sizes
    inner join {{ ref("odds_ratios") }} using (block_id, label_number)
    where side = 'rest'
),

own_voters as (
    select block_id, label_number, voters from {{ ref("voter_correlations") }}
    where side = 'own'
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
from {{ ref("lifts") }}
inner join own_voters using (block_id, label_number)
left join gaps using (block_id, label_number)
{{ "inner join " ~ ref("audit_blocks") ~ " using (block_id)" if roles.amount }}
