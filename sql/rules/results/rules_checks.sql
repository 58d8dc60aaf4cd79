-- One row per fact about the input.
select
    name,
    severity,
    count,
    message
from {{ ref("basket_checks") }}
