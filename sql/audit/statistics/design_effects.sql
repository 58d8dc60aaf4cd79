-- One row per block and attribute or cluster: how many votes are worth one independent vote in its contrast.
{{ config(materialized="table") }}
with shared as (
    select
        block_id,
        label_number,
        {{ shared_correlation("correlation", "degrees", widest=0.25) }} as correlation,
        greatest(own.variance, other.variance) as variance,
        own.degrees + other.degrees as degrees,
        own.companions as own_here,
        other.companions as other_here,
        own.other_companions as own_elsewhere,
        other.other_companions as other_elsewhere
    from (select * from {{ ref("voter_correlations") }} where side = 'own') as own
    inner join (select * from {{ ref("voter_correlations") }} where side = 'rest') as other
        using (block_id, label_number)
    where label_number > 0
),

blocks as (
    select
        block_id,
        count(*) as labels,
        coalesce(sum(correlation) / nullif(sum(variance), 0), 0) as usual
    from shared
    group by block_id
),

-- A few voters measure a correlation badly, so it borrows up to ten degrees of freedom from the block's other labels.
borrowing as (
    select *, least(10, degrees * greatest(labels - 2, 0)) as borrowed
    from shared
    inner join blocks using (block_id)
),

shrunk as (
    select
        *,
        coalesce((degrees * correlation + borrowed * usual * variance) / nullif(degrees + borrowed, 0), 0) as blend
    from borrowing
)

select
    block_id,
    label_number,
    {% for side in ["own_here", "other_here", "own_elsewhere", "other_elsewhere"] %}
        1 + blend * {{ side }} as {{ side }},
    {% endfor %}
    degrees + borrowed as degrees
from shrunk
