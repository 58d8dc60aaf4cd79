-- One row per voter.
select
    voter_id,
    block
from {{ ref("voter_traits") }}
order by voter_id
