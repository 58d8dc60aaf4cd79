-- One row if a Parquet file behind a live view lacks a column that is used.
with files as (
    select file_name
    from parquet_schema({{ file_list(patterns) }})
    group by file_name
    having not list_has_all(list(lower(name)), {{ file_list(needed) }})
)

{{ check("parts_changed", "error", count="count(*)",
    message="min(file_name) || ' lacks a column that these views use. Export it again.'") }}
from files
having count(*) > 0
