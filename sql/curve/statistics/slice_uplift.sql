-- One row per slice: what treatment does overall, and whether it does more in the top half of the scores.
-- The halves are fixed beforehand. The best of several depths would find a gap in noise.
{{ config(materialized="table") }}
with middles as (
    select
        slice,
        {% for name in arm_counts %}
            {{ name }}_so_far - (reached - all_size / 2) * {{ name }} / size as {{ name }}{{ "," if not loop.last }}
        {% endfor %}
    from {{ ref("points") }}
    where reached - size < all_size / 2 and reached >= all_size / 2
),

parts as (
    select
        middles.slice,
        names.part,
        {% for name in arm_counts %}
            case names.part
                when 'all' then totals.{{ name }}
                when 'top' then middles.{{ name }}
                else totals.{{ name }} - middles.{{ name }}
            end as {{ name }},
        {% endfor %}
        {{ z_for(settings.confidence_level) }} as z
    from middles
    inner join {{ ref("slice_totals") }} as totals on middles.slice = totals.slice
    cross join (values ('all'), ('top'), ('bottom')) as names (part)
),

{{ uplift_steps("parts") }},

side_by_side as (
    select
        slice,
        {% for name in ["treated", "controls", "treated_rate", "control_rate", "uplift", "uplift_low", "uplift_high"] %}
            max(case when part = 'all' then {{ name }} end) as {{ name }},
        {% endfor %}
        {% for half in ["top", "bottom"] %}
            max(case when part = '{{ half }}' then uplift end) as {{ half }}_half_uplift,
            max(case when part = '{{ half }}' then uplift - uplift_low end) as {{ half }}_below,
            max(case when part = '{{ half }}' then uplift_high - uplift end) as {{ half }}_above{{ "," if loop.first }}
        {% endfor %}
    from uplift_limits
    group by slice
),

gaps as (
    select
        *,
        top_half_uplift - bottom_half_uplift as half_gap,
        top_half_uplift - bottom_half_uplift - {{ joint_margin("top_below", "bottom_above") }} as half_gap_low,
        top_half_uplift - bottom_half_uplift + {{ joint_margin("top_above", "bottom_below") }} as half_gap_high
    from side_by_side
)

select
    gaps.slice,
    areas.qini_auc,
    cast(gaps.treated as bigint) as treated,
    cast(gaps.controls as bigint) as controls,
    gaps.treated_rate,
    gaps.control_rate,
    gaps.uplift,
    gaps.uplift_low,
    gaps.uplift_high,
    case
        when gaps.uplift_low > 0 then 'raises'
        when gaps.uplift_high < 0 then 'lowers'
        when gaps.uplift is not null then 'unclear'
    end as direction,
    gaps.top_half_uplift,
    gaps.bottom_half_uplift,
    gaps.half_gap,
    gaps.half_gap_low,
    gaps.half_gap_high,
    case
        when gaps.half_gap_low > 0 then 'top_half'
        when gaps.half_gap_high < 0 then 'bottom_half'
        when gaps.half_gap is not null then 'unclear'
    end as better_half
from gaps
inner join {{ ref("qini_areas") }} as areas on gaps.slice = areas.slice
