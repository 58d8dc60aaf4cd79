-- One row per key of each JSON file, from all of its records.
with shapes as (
    select
        filename,
        json_keys(json) as json_names,
        -- Kinds are slow to list, and matter only in a record that may hold an array or an object.
        case when contains(json, '[') or json like {{ literal("%{%{%") }} then json_type(json, '$.*') end as kinds,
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
        unnest(json_names) as json_key,
        unnest(kinds) as kind,
        unnest(json_type(example, '$.*')) as example_kind,
        unnest(range(len(json_names))) as place
    from shapes
)

select
    filename,
    json_key,
    bool_or(kind = 'ARRAY') as is_list,
    bool_and(kind in ('ARRAY', 'OBJECT') and file_records = 1) as may_wrap,
    bool_or(example_kind in ('BIGINT', 'UBIGINT')) as looks_whole
from entries
group by filename, json_key
order by min(place), json_key
