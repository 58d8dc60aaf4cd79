-- One row per key of each JSON file, from all of its records.
-- Materialized, or DuckDB reads the files again for the window below. Text is quicker to group by than a list.
with shapes as materialized (
    select
        filename,
        cast(json_keys(json) as varchar) as json_names,
        -- Kinds are slow to list, and matter only in a record that may hold an array or an object.
        case
            when contains(json, '[') or json like {{ literal("%{%{%") }} then cast(json_type(json, '$.*') as varchar)
        end as kinds,
        any_value(json) as example,
        count(*) as records
    from read_json_objects(
        {{ file_list(patterns) }},
        format = 'auto', compression = {{ literal(compression) }}, filename = true, hive_partitioning = false
    )
    group by all
),

entries as (
    select
        filename,
        sum(records) over (partition by filename) as file_records,
        unnest(json_keys(example)) as json_key,
        unnest(json_type(example, '$.*')) as kind,
        unnest(range(len(json_keys(example)))) as place
    from shapes
)

select
    filename,
    json_key,
    bool_or(kind = 'ARRAY') as is_list,
    bool_and(kind in ('ARRAY', 'OBJECT') and file_records = 1) as may_wrap,
    bool_or(kind in ('BIGINT', 'UBIGINT')) as looks_whole
from entries
group by filename, json_key
order by min(place), json_key
