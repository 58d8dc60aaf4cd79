-- One row per distinct score, taken as the threshold.
select
    {{ "slice," if roles.slice_by }}
    case when abs(score) < 1.7e308 then score end as threshold,
    {{ ratio("reached", "all_size") }} as depth,
    tpr,
    ppv,
    fpr,
    {{ lift("captured", "reached", "all_positives", "all_size") }} as lift{{ "," if roles.treatment }}
    {{ "qini" if roles.treatment }}
from {{ ref("points") }}
