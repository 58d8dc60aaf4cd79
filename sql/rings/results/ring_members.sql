-- One row per voter in a group. It is the only result with voters' ids.
select
    {{ "slice," if roles.slice_by }}
    -- Staging joins the slice to the id, unless the voters have a source of their own.
    {{ pair_of("voter") if roles.slice_by and not sources.voters else "voter" }} as voter_id,
    ring as block
from {{ ref("slate_members") }}
inner join {{ ref("slate_groups") }} using (slate)
inner join {{ ref("numbered_voters") }} using (voter_number)
