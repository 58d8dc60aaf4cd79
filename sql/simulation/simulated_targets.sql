-- One row per block and attribute that it favours.
select distinct
    block,
    list_extract(cast({{ literal(scenario.attribute_names) }} as varchar[]), unnest(targets)) as attribute
from {{ ref("voter_traits") }}
order by block, attribute
