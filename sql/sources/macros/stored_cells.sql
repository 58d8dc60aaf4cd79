{# Text that a table holds in a form that is quicker to write and to count: as an `integer`, or as uncleaned `text`. #}

{# Writing the number out is slow, and most cells are cleared without it. A sign, space, point or underscore makes the
   text longer than its number. Only hexadecimal, which starts with 0, and exponents, as in 12e2, can make up for it,
   and an exponent that does so leaves two zeros. #}
{% macro differs_from_number(text, place) -%}
    {% set number = "blocklift_number_%d" % place -%}
    case
        when strlen({{ text }}) = 1 then {{ number }} is null
        when
            {{ text }} >= '1' and {{ number }} % 100 <> 0
            and {{ number }} >= [{% for zeros in range(19) %}{{ 10 ** zeros }},{% endfor %}][strlen({{ text }})]
            then false
        else cast({{ number }} as varchar) is distinct from {{ text }}
    end
{%- endmacro %}

{# The cleaned text of a cell of the table called `stored`. #}
{% macro stored_text(column, stored_as, stored="stored.") -%}
    {% set cell = stored ~ identifier(column) -%}
    {% set integers = stored_as.items() | selectattr(1, "eq", "integer") | map("first") | list -%}
    {% if column in integers -%}
        {% set odd_cell = stored ~ "blocklift_odd_cells[%d]" % (integers.index(column) + 1) -%}
        coalesce({{ clean_text(odd_cell) }}, cast({{ cell }} as varchar))
    {%- else -%}
        {{ clean_text(cell) if column in stored_as else cell }}
    {%- endif %}
{%- endmacro %}

{# The same cell as a number. The slow reading is for the few cells that need it. #}
{% macro stored_figure(column, stored_as) -%}
    {% set cell, slowly = "stored." ~ identifier(column), as_figure(stored_text(column, stored_as)) -%}
    {% if stored_as.get(column) == "integer" -%}
        case when stored.blocklift_odd_cells is null then {{ cell }} else {{ slowly }} end
    {%- else -%}
        coalesce(try_cast({{ cell }} as double), {{ slowly }})
    {%- endif %}
{%- endmacro %}
