-- One row per slice: the area between its Qini curve and choosing at random, as a share of a perfect ranking's.
with heights as (
    select
        *,
        {{ qini("treated_so_far - treated", "treated_positives_so_far - treated_positives",
            "controls_so_far - controls", "control_positives_so_far - control_positives") }} as qini_before
    from {{ ref("points") }}
),

-- Trapezoids, with depth from 0 to 1. Decimals add up the same in any order, so the figure repeats exactly.
areas as (
    select
        slice,
        cast(sum(cast(size / all_size * (qini_before + qini) / 2 as decimal(38, 18))) as double) as area,
        max(case when reached = all_size then qini end) as last_qini
    from heights
    group by slice
),

-- A perfect ranking climbs through the treated positives, stays level, and falls through the control positives.
compared as (
    select
        areas.*,
        totals.treated,
        totals.controls,
        {{ ratio(
            "totals.treated_positives * (totals.all_size - totals.treated_positives / 2)"
            ~ " - totals.control_positives * (totals.treated_positives - areas.last_qini) / 2", "totals.all_size"
        ) }} as perfect_area,
        areas.last_qini / 2 as random_area
    from areas
    inner join {{ ref("slice_totals") }} as totals on areas.slice = totals.slice
)

select
    slice,
    case
        when treated > 0 and controls > 0 then {{ ratio("area - random_area", "perfect_area - random_area") }}
    end as qini_auc
from compared
