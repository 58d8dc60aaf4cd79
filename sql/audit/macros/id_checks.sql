{% macro too_many_blocks(sources, column, block, limits) -%}
    {{ check("too_many_blocks", "error", count="count(distinct " ~ block ~ ")",
        message=literal((sources.voters or sources.votes).name ~ ": column ") ~ " || " ~ quoted(column)
        ~ " || ' has at least ' || cast(count(distinct " ~ block ~ ") as varchar) || ' different values, such as ' || "
        ~ quoted("min(" ~ block ~ ")") ~ " || "
        ~ literal(", so it looks like an id. Name a column that groups voters, or bin this one with an expression."
        ~ " The limit is %d blocks, or %d if each has a single voter." % (limits.blocks, limits.lone_voter_blocks))
    ) }}
{%- endmacro %}

{% macro too_many_slices(limits) -%}
    slice_by has more than {{ limits.slices }} values, so it looks like an id. Name a column with fewer, or bin this one.
{%- endmacro %}

{# An error for each `key` of `rows` that has two values of `column`, with one as an example. #}
{% macro in_two(name, rows, key, column, lead, mend, shows_example=true) -%}
    {{ check(name, "error", count="count(*)",
        message=literal(lead) ~ (" || min(example) || " if shows_example else " || ") ~ literal(". " ~ mend)) }}
    from (
        select
            {{ quoted(key) }} || ' is in ' || {{ quoted("min(" ~ column ~ ")") }}
            || ' and ' || {{ quoted("max(" ~ column ~ ")") }} as example
        from {{ rows }}
        where {{ key }} is not null
        group by {{ key }}
        having min({{ column }}) <> max({{ column }})
    ) as split
    having count(*) > 0
{%- endmacro %}
