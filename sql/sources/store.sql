-- One row per row of a source, with only the columns that are needed and their text cleaned.
create table {{ table }} as
select
{% if integers %}
    -- A cell that its number would not give back, such as 007, is kept as text.
    case
        when
    {% for column in integers %}
            {{ "or " if not loop.first }}({{ differs_from_number(identifier(column), loop.index0) }})
    {% endfor %}
            then [
    {% for column in integers %}
                case when ({{ differs_from_number(identifier(column), loop.index0) }}) then {{ identifier(column) }} end
                {{- "," if not loop.last }}
    {% endfor %}
            ]
    end as blocklift_odd_cells,
{% endif %}
{% for column, type in columns.items() %}
    {% set name = identifier(column) %}
    {% if stored_as.get(column) == "integer" %}
    blocklift_number_{{ integers.index(column) }}
    {% elif column in stored_as %}
    {{ name }}
    {% elif type == "VARCHAR" %}
    case when {{ is_plain_ascii(name) }} then {{ name }} else {{ clean_text(name) }} end
    {% elif type == "VARCHAR[]" %}
    list_transform({{ name }}, lambda element: {{ clean_text("element") }})
    {% elif type.startswith("ENUM") and type.endswith(")") %}
    {{ clean_text("cast(" ~ name ~ " as varchar)") }}
    {% else %}
    {{ name }}
    {% endif %}
        as {{ name }}{{ "," if not loop.last }}
{% else %}
    true as blocklift_row
{% endfor %}
{% if integers %}
from (
    select
    {% for column in integers %}
        try_cast({{ identifier(column) }} as bigint) as blocklift_number_{{ loop.index0 }},
    {% endfor %}
        *
    from {{ relation }}
) as numbered
{% else %}
from {{ relation }}
{% endif %}
