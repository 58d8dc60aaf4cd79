-- One row per quantile: its uplift, and the extra positives from treating all of it, and all down to its end.
-- Nothing can be added up past a quantile that lacks an arm.
with {{ uplift_steps(ref("quantile_totals")) }}

select
    *,
    size * uplift as extra,
    case when count(uplift) over running = quantile then sum(size * uplift) over running end as cumulative_extra,
    sqrt(sum(power(size * (uplift - uplift_low), 2)) over running) as extra_margin_below,
    sqrt(sum(power(size * (uplift_high - uplift), 2)) over running) as extra_margin_above
from uplift_limits
window running as (partition by slice order by quantile rows unbounded preceding)
