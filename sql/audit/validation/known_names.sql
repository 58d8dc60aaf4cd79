-- One row per block and attribute that a setting may name.
select
    'block' as kind,
    block as name
from {{ ref("blocks") }}
union all
select
    kind,
    label as name
from {{ ref("label_numbers") }}
where label_number > 0
