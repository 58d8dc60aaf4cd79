{# Whether a voter is in the range being counted. Either end may be open. #}
{% macro in_part(voter_range) -%}
    {% set limits = [
        "voter > " ~ literal(voter_range[0]) if voter_range[0] is not none,
        "voter <= " ~ literal(voter_range[1]) if voter_range[1] is not none,
    ] %}
    {{- limits | select | join(" and ") or "true" }}
{%- endmacro %}

{# Joins `rows`, which has a voter, to each grouping and that voter's block in it. #}
{% macro join_blocks(rows, groupings, membership) -%}
    cross join {{ groupings }} as groupings
    left join {{ membership }} as membership
        on {{ rows }}.voter = membership.voter and groupings.grouping_number = membership.grouping_number
{%- endmacro %}

{# A seeded random order that is the same on every engine. #}
{% macro shuffle_key(shuffle, thing) -%}
    md5({{ compound_key([shuffle, thing]) }})
{%- endmacro %}

{# Another order for each shuffle, from a place in that one: a cube modulo a prime, which is far cheaper. #}
{% macro redrawn(place, shuffle) -%}
    {% set sum = "cast(%s as bigint) * 1103515245 + cast(%s as bigint) * 950706376" % (place, shuffle) -%}
    {% set mixed = "((" ~ sum ~ ") % 2147483647)" -%}
    ((({{ mixed }} * {{ mixed }}) % 2147483647) * {{ mixed }}) % 2147483647
{%- endmacro %}

{# With `paired`, the voter's own id is the first part of its key, and of its stratum. #}
{% macro pair_of(key) -%}
    split_part({{ key }}, {{ separator() }}, 1)
{%- endmacro %}

{# One row per id of `voters` or `items`, with the columns of it that `where` reads. #}
{% macro lookup(source, name, key, form, columns) -%}
    select distinct {{ as_id(key, form) }} as blocklift_{{ name }}, {{ columns | map(attribute="sql") | join(", ") }}
    from {{ source }}
    where {{ as_id(key, form) }} is not null
{%- endmacro %}
