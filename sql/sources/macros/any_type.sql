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

{% macro any_id(column) -%}
    case
        when typeof({{ column }}) = 'VARCHAR' then cast_to_type({{ as_id(cell_of_type(column, "text"), "text") }}, {{ column }})
        when typeof({{ column }}) not in ('FLOAT', 'DOUBLE') then {{ column }}
        when not {{ is_nan(column) }} then {{ column }}
    end
{%- endmacro %}

{# An id in the type of `other`, or NULL where that would change it: 7.5 and 007 are not 7. #}
{% macro matching_id(column, other) -%}
    {% set text = by_type(column, as_text) -%}
    {% set converted = "try(cast_to_type(" ~ text ~ ", " ~ other ~ "))" -%}
    case
        when typeof({{ column }}) = typeof({{ other }}) then cast_to_type({{ any_id(column) }}, {{ other }})
        when regexp_replace(cast({{ converted }} as varchar), '[.]0+$', '') = regexp_replace({{ text }}, '[.]0+$', '')
            then {{ converted }}
    end
{%- endmacro %}

{% macro any_label(column, name, takes_lists) -%}
    case
        when not ends_with(typeof({{ column }}), ']') then {{ by_type(column, as_text) }}
        {% if takes_lists %}
        else {{ as_text(cell_of_type(column, "list")) }}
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
