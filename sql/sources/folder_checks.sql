-- One row per fact about the files behind a live view: how many it reads, and any that would make it wrong.
with files as (
    select distinct
        filename,
        size,
        replace(substr(filename, {{ root | length + 1 }}), chr(92), '/') as below,
        filename in (select globbed.file from glob({{ file_list(patterns) }}) as globbed) as is_read
    from read_blob({{ file_list(watched) }})
    where size > 0
),

faults as (
    select
        below,
        case
            when contains(below, '/_delta_log/') then 'belongs to a Delta table'
            when regexp_matches(below, {{ literal(clutter) }}) and is_read then 'is no part, but would be read'
            when regexp_matches(below, {{ literal(clutter) }}) then null
            when not is_read then 'is a part that these views do not read'
{% if told_apart %}
            when list_contains({{ file_list(told_apart) }}, filename) then null
{% endif %}
            when count(*) over (partition by size, regexp_replace(below, {{ literal(copy_mark) }}, '', 'g')) > 1
                then 'has the name and size of a copy'
        end as fault
    from files
{% if passed_over %}
    where not list_contains({{ file_list(passed_over) }}, filename)
{% endif %}
)

{{ check("parts_read", "note", count="count(*)", message=literal("Parts read from " ~ source.name ~ ".")) }}
from files
where is_read
union all
{{ check("parts_changed", "error", count="count(*)", message=literal(source.name ~ ": ")
    ~ " || max(substr(below, 2) || ' ' || fault) || '. Install the views again, or move the file away.'") }}
from faults
where fault is not null
having count(*) > 0
