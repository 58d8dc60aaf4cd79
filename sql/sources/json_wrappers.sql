-- One row per key that holds an array of objects, in a JSON file of one record.
with entries as (
    select
        unnest(json_keys(json)) as json_key,
        unnest(json_extract(json, '$.*')) as content
    from read_json_objects(
        {{ literal(part.pattern) }},
        format = 'auto', compression = {{ literal(part.compression) }}, hive_partitioning = false
    )
)

select json_key
from entries
where json_type(content, '$[0]') = 'OBJECT'
