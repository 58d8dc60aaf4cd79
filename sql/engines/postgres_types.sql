-- One row per type asked for: its name or that of its elements, whether it is an array, and an enum's labels.
select
    cast(types.oid as bigint) as type_code,
    cast(coalesce(elements.typname, types.typname) as text) as name,
    elements.oid is not null as is_array,
    (
        select array_agg(cast(labels.enumlabel as text) order by labels.enumsortorder)
        from pg_catalog.pg_enum as labels
        where labels.enumtypid = types.oid
    ) as labels
from pg_catalog.pg_type as types
left join pg_catalog.pg_type as elements on types.typelem = elements.oid and types.typcategory = 'A'
where cast(types.oid as bigint) in ({{ type_codes | join(", ") }})
