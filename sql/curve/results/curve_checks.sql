-- One row per fact about the input.
select
    name,
    severity,
    count,
    message
from {{ ref("score_checks") }}
{% if roles.treatment %}
    union all
    {{ check("quantiles_with_one_arm", "warning", count="count(*)", message=literal(
        "Quantiles with no treated or no control cases, whose uplift is unknown. Set fewer bins."
    )) }}
    from {{ ref("quantile_totals") }} as quantiles
    inner join {{ ref("slice_uplift") }} as slices on quantiles.slice = slices.slice
    where slices.uplift is not null and not (quantiles.treated > 0 and quantiles.controls > 0)
    having count(*) > 0
{% endif %}
