-- One row: the most baskets in a slice, and the most weights.
with sizes as (
    select
        count(*) as baskets,
        count(distinct weight) as weights
    from {{ ref("baskets") }}
    where {{ is_used("fate") }}
    group by slice
)

select
    max(baskets) as baskets,
    max(weights) as weights
from sizes
