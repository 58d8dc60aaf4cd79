-- One row per quantile: its cases and positives, and those down to its end. A tie that straddles an end is shared
-- in proportion, so counts may be fractional.
{{ config(materialized="table") }}
with spans as (
    select
        *,
        cast(floor((reached - size) * {{ settings.bins }} / all_size) as integer) + 1 as first_end,
        cast(floor(reached * {{ settings.bins }} / all_size) as integer) as last_end
    from {{ ref("points") }}
),

ends as (
    select
        spans.*,
        unnest(generate_series(spans.first_end, spans.last_end)) as quantile
    from spans
    where spans.first_end <= spans.last_end
),

cumulative as (
    select
        slice,
        cast(quantile as bigint) as quantile,
        case when abs(score) < 1.7e308 then score end as min_score,
        all_size,
        all_positives,
        {% for name in arm_counts if roles.treatment %}
            {{ name }}_so_far - (reached - quantile * all_size / {{ settings.bins }}) * {{ name }} / size
                as {{ name }}_so_far,
        {% endfor %}
        quantile * all_size / {{ settings.bins }} as reached,
        captured - (reached - quantile * all_size / {{ settings.bins }}) * positives / size as captured
    from ends
)

select
    *,
    all_size / {{ settings.bins }} as size,
    captured - coalesce(lag(captured) over (partition by slice order by quantile), 0) as positives,
    {% for name in arm_counts if roles.treatment %}
        {{ name }}_so_far - coalesce(lag({{ name }}_so_far) over (partition by slice order by quantile), 0)
            as {{ name }},
    {% endfor %}
    {{ z_for(settings.confidence_level) }} as z
from cumulative
