-- One row per cell: its counts, its rates, and its lift over everyone.
select
    *,
    selected / exposed as rate,
    rest_selected / nullif(rest_exposed, 0) as rest_rate,
    global_selected / global_exposed as global_rate,
    {{ lift("selected", "exposed", "global_selected", "global_exposed") }} as lift
from {{ ref("contingency") }}
