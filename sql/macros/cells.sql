{# Cells as text, labels and ids. A `role` has the `sql` of a column or expression, and its `type`: boolean, integer,
   float, temporal, list, text, or clean for text that has been through clean_text. #}

{# Joins the parts of compound keys and lists. No label holds the unit separator. #}
{% macro separator() -%}
    chr(31)
{%- endmacro %}

{# Text without its column's collation, under which DuckDB would take a for A. Other dialects get the cast alone. #}
{% macro exact_text(sql) -%}
    decode(encode(cast({{ sql }} as varchar)))
{%- endmacro %}

{# The same for a role. Files have no collations, so they skip this step. That lets DuckDB clean each distinct value
   of a Parquet column once, and not on every row. #}
{% macro own_text(role) -%}
    {{ "cast(" ~ role.sql ~ " as varchar)" if role.lacks_collation | default(false) else exact_text(role.sql) }}
{%- endmacro %}

{# A float column is how pandas holds integers with gaps, so 7.0 reads as 7. #}
{% macro as_text(role) -%}
    {% if role.type == "clean" -%}
        {{ role.sql }}
    {%- elif role.type == "float" -%}
        case
            when {{ is_nan(role.sql) }} then null
            when {{ role.sql }} = floor({{ role.sql }}) and abs({{ role.sql }}) < 1e18
                then cast(cast({{ role.sql }} as bigint) as varchar)
            else cast({{ role.sql }} as varchar)
        end
    {%- elif role.type == "list" -%}
        {{ exact_text("array_to_string(cast(" ~ role.sql ~ " as varchar[]), " ~ separator() ~ ")") }}
    {%- elif role.type == "text" -%}
        {{ clean_text(own_text(role)) }}
    {%- elif role.is_zoned -%}
        cast({{ on_the_clock(role.sql, role.time_zone) }} as varchar)
    {%- else -%}
        cast({{ role.sql }} as varchar)
    {%- endif %}
{%- endmacro %}

{# Enough to match a cell against ASCII, and far shorter than as_text once it is translated. #}
{% macro trimmed(role) -%}
    {{ role.sql if role.type == "clean" else "trim(" ~ own_text(role) ~ ")" }}
{%- endmacro %}

{# How exports spell a gap. NA is also Namibia, and null may be a topic, but it is nobody's id. #}
{% set no_label = "('NULL', '#N/A', '<NA>')" %}
{% set no_id = "('NULL', 'null', '#N/A', '<NA>')" %}

{% macro as_label(role, gaps=no_label) -%}
    {% if role.type not in ("text", "clean") or role.is_tidy | default(false) or (role.type == "clean" and not gaps) -%}
        {{ as_text(role) }}
    {%- elif role.type == "clean" -%}
        case when {{ role.sql }} in {{ gaps }} then null else {{ role.sql }} end
    {%- else -%}
        case
            when {{ is_plain_ascii("cast(" ~ role.sql ~ " as varchar)") }} then {{ own_text(role) }}
            when {{ trimmed(role) }} in ('', '\N'){{ " or " ~ trimmed(role) ~ " in " ~ gaps if gaps }} then null
            else nfc_normalize({{ trimmed(role) }})
        end
    {%- endif %}
{%- endmacro %}

{# A key that a join or a window can use, so never NULL. Unused keys are the empty text. #}
{% macro as_key(role) -%}
    {% if role %}coalesce({{ as_label(role) }}, '(blank)'){% else %}cast('' as varchar){% endif %}
{%- endmacro %}

{% macro compound_key(parts) -%}
    concat_ws({{ separator() }}{% for part in parts %}, coalesce(cast({{ part }} as varchar), ''){% endfor %})
{%- endmacro %}
