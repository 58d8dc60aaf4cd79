-- One row per view that a user made, in any database of the connection.
select
    view_name as name,
    sql as definition
from duckdb_views()
where not internal and sql is not null
