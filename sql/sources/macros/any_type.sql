{# Cells whose type is known only when a table macro is called. DuckDB settles `typeof` as it plans, so only one
   branch runs. #}

{# Applies one of the macros that read cells, as it would be applied to a column of this one's type. #}
{% macro by_type(column, read) -%}
    case
        {% for type, native, pattern in [
            ("boolean", "boolean", "BOOLEAN"),
            ("integer", "bigint", "U?(TINYINT|SMALLINT|INTEGER)|BIGINT"),
            ("float", "double", "FLOAT|DOUBLE|DECIMAL.*"),
        ] %}
        when regexp_full_match(typeof({{ column }}), '{{ pattern }}')
            then {{ read(cell_of_type("cast(" ~ column ~ " as " ~ native ~ ")", type)) }}
        {% endfor %}
        else {{ read(cell_of_type(column, "text")) }}
    end
{%- endmacro %}

{# The same for text and ids, of which a double would change a long decimal, and the digits of a shorter float. #}
{% macro _text_by_type(column, read, name="") -%}
    case
        {% for native in ["FLOAT", "DOUBLE", "DECIMAL"] %}
        when regexp_full_match(typeof({{ column }}), '{{ native }}([(].*[)])?')
            {% set cell = cell_of_type("cast(" ~ column ~ " as " ~ native ~ ")", "float") %}
            then {{ without_zero_fraction(exact_text(column)) if native == "DECIMAL" else read(dict(cell, native_type=native, name=name)) }}
        {% endfor %}
        else {{ read(dict(cell_of_type(column, "text"), name=name)) }}
    end
{%- endmacro %}

{% macro _as_text_id(role) -%}
    {{ as_id(role, "text", none) }}
{%- endmacro %}

{% macro _as_any_text(role) -%}
    {{ as_label(role, none) }}
{%- endmacro %}

{% macro any_text_id(column, name) -%}
    {{ _text_by_type(column, _as_text_id, name) }}
{%- endmacro %}

{# An id as an integer if `other` is one, since those join fastest, and otherwise as text. It is NULL where an integer
   would change it: 7.5 and 007 are not 7. from_json gives the type by its name, and so without a collation. #}
{% macro any_id(column, other, name) -%}
    {% set integers = "('TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT', 'UTINYINT', 'USMALLINT', 'UINTEGER')" -%}
    {% set is_integer = "typeof(" ~ other ~ ") in " ~ integers -%}
    {% set type = "from_json('0', case when " ~ is_integer ~ " then '\"BIGINT\"' else '\"VARCHAR\"' end)" -%}
    {% set text = any_text_id(column, name) -%}
    case
        when {{ is_integer }} and typeof({{ column }}) in {{ integers }} then cast_to_type(cast({{ column }} as bigint),
            {{ type }})
        when {{ is_integer }} then cast_to_type(try_cast(regexp_extract({{ text }}, '^(0|-?[1-9][0-9]*)$') as bigint),
            {{ type }})
        when {{ exact_text("trim(cast(" ~ column ~ " as varchar))") }} not in {{ no_id }} then cast_to_type({{ text }},
            {{ type }})
    end
{%- endmacro %}

{% macro any_label(column, name, takes_lists, id_name="") -%}
    case
        when not ends_with(typeof({{ column }}), ']')
            then {{ any_text_id(column, id_name) if id_name else _text_by_type(column, _as_any_text) }}
        {% if takes_lists %}
        else {{ label_set(as_text(cell_of_type(column, "list")), separator()) }}
        {% else %}
        else error({{ literal(name ~ " holds lists, where one value is needed. Use unnest to give each a row.") }})
        {% endif %}
    end
{%- endmacro %}

{% macro any_number(column, name) -%}
    case
        when {{ by_type(column, as_number) }} is not null then cast({{ by_type(column, as_number) }} as double)
        when not {{ by_type(column, is_missing) }}
            then error({{ literal(name ~ " must hold numbers. It holds ") }} || cast({{ column }} as varchar))
    end
{%- endmacro %}
