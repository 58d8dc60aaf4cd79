-- The rows of `checks`, unless one is an error. That nothing is left to count is seldom the cause, so it comes last.
with found as materialized (
    {{ checks }}
),

cause as (
    select arg_min(message, (starts_with(name, 'no_') or name = 'all_selected', name)) as message
    from found
    where severity = 'error'
)

select found.*
from found
cross join cause
where case when cause.message is null then true else error(cause.message) end
