{# A cell, read as its role declares. Where no column plays the role, it is a constant that changes nothing. #}
{% macro read_cell(cell) -%}
    {% if not cell.role -%}
        {{ {"id": "''", "key": as_key(none), "flag": 1, "count": 1, "amount": 1}.get(cell.reading, "cast(null as varchar)") }}
    {%- elif cell.keeps_places -%}
        {{ as_list(cell.role, cell.separator) }}
    {%- elif cell.reading == "id" -%}
        {{ as_id(cell.role, cell.form) }}
    {%- elif cell.reading == "list" -%}
        {{ each_value(as_text(cell.role), cell.separator, cell.role) }}
    {%- elif cell.reading in ("group", "text") -%}
        {{ as_label(cell.role, no_id if cell.reading == "group" else none) }}
    {%- elif cell.is_number -%}
        {{ if_kept(cell.where, {"flag": as_flag, "count": as_count, "amount": as_amount}[cell.reading](cell.role)) }}
    {%- else -%}
        {{ {"key": as_key, "label": as_label, "moment": as_moment, "day": without_time}[cell.reading](cell.role) }}
    {%- endif %}
{%- endmacro %}

{# What else a row's fate depends on. #}
{% macro row_marks(roles, tally) -%}
    {% if roles.latest %}
    not ({{ is_missing(roles.latest) }}) as has_moment,
    {{ as_serial(roles.latest) ~ " is not null as is_serial," if roles.latest.type in ("text", "clean") }}
    {% endif %}
    {{ "blocklift_is_total," if tally }}
    {{ is_kept(roles.where) }} as kept
{%- endmacro %}

{# The names of these cells, each with a comma after it. #}
{% macro names_of(cells) -%}
    {% for cell in cells %}{{ cell.name }}, {% endfor %}
{%- endmacro %}

{% macro key_from(parts) -%}
    {{ compound_key(parts) if parts[1:] else parts[0] }}
{%- endmacro %}

{# An item's key, in which attributes count by their labels, however those are written. Raw cells are given as `sql`. #}
{% macro key_of_item(item_key, cells, sql={}) -%}
    {% set parts = [] -%}
    {% for name in item_key -%}
        {% set cell = cells.of_items | selectattr("name", "eq", name) | first | default(none) -%}
        {% set text = sql.get(name, name) -%}
        {% if cell and cell.reading == "text" and (cell.separator or cell.role.type == "list") -%}
            {% set text = label_set(list_text("cast(" ~ text ~ " as varchar)", cell.separator), "chr(30)") -%}
        {% elif cell and cell.reading == "text" -%}
            {% set text = as_label(cell_of_type("cast(" ~ text ~ " as varchar)", "clean")) -%}
        {% endif -%}
        {{ parts.append(text) or "" -}}
    {% endfor -%}
    {{ key_from(parts) }}
{%- endmacro %}

{# The voter's own id is the first part of its key and, with `paired`, of its stratum. #}
{% macro pair_of(key) -%}
    split_part({{ key }}, {{ separator() }}, 1)
{%- endmacro %}

{% macro total_selected(value, roles) -%}
    {{ "coalesce(sum(" ~ value ~ "), 0)" if roles.amount else total(value) }}
{%- endmacro %}

{# What a row of `selections` counts for. #}
{% macro selection_worth(roles) -%}
    {{ "selected" if roles.amount else "1" }}
{%- endmacro %}

{# One row per id of `voters` or `items`, with the columns of it that `where` reads. #}
{% macro lookup(source, name, key, form, columns) -%}
    select distinct {{ as_id(key, form) }} as blocklift_{{ name }}, {{ columns | map(attribute="sql") | join(", ") }}
    from {{ source }}
    where {{ as_id(key, form) }} is not null
{%- endmacro %}
