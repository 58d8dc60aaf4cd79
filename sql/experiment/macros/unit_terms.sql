{# What became of a unit. #}
{% set unit_fates = ["used", "unlisted", "no_id", "totals", "no_arm", "several_arms", "no_time", "no_count",
    "filtered"] %}

{% macro unit_fate(name) -%}
    {{ code(unit_fates, name) }}
{%- endmacro %}

{# Stands for a cell that can't be read: larger than any value that is accepted, yet safe to cube. #}
{% set unreadable = "1e60" %}

{# A cell of a metric. As a number, true and yes are 1. #}
{% macro read_value(cell) -%}
    {% set role = cell.role -%}
    {% if cell.reading == "text" -%}
        {{ as_label(role) }}
    {%- elif cell.reading == "presence" -%}
        case when not ({{ is_missing(role) }}) then 1e0 end
    {%- elif role.type == "boolean" -%}
        cast({{ as_flag(role) }} as double)
    {%- elif cell.reading == "flag" -%}
        case {{ as_flag(role) }} when 0 then 0e0 when 1 then 1e0 when -1 then {{ unreadable }} end
    {%- else -%}
        case
            when abs(cast({{ as_number(role) }} as double)) < 1e50 then cast({{ as_number(role) }} as double)
            {% if role.type in ("text", "clean") %}
            when {{ as_flag(role) }} >= 0 then cast({{ as_flag(role) }} as double)
            {% endif %}
            when not ({{ is_missing(role) }}) then {{ unreadable }}
        end
    {%- endif %}
{%- endmacro %}

{# The cells that the metrics read from one source, and whether each part of `where` keeps the row. #}
{% macro value_cells(cells, terms, conditions, home, failed) -%}
    {% for cell in cells if cell.home == home %}
    {{ read_value(cell) }} as {{ cell.name }},
    {% if cell.role.type in ("text", "clean") and terms | selectattr("cell", "eq", cell.name)
        | selectattr("function", "eq", "sum_or_any") | list %}
    {{ as_number(cell.role) }} is null as {{ cell.name }}_is_word,
    {% endif %}
    {{ as_text(cell.role) ~ " as " ~ cell.name ~ "_text," if failed }}
    {% endfor %}
    {% for condition in conditions[home] %}
    {{ is_kept(condition) }} as meets_{{ loop.index0 }},
    {% endfor %}
{%- endmacro %}

{% macro meets_all(conditions) -%}
    {% for _ in conditions %}meets_{{ loop.index0 }}{{ " and " if not loop.last }}{% else %}true{% endfor %}
{%- endmacro %}

{# Arms are few, so each way of writing one is cleaned once, and not on every row. #}
{% macro as_written(role) -%}
    {{ own_text(role) if role.type == "text" else role.sql }}
{%- endmacro %}

{% macro as_seconds(role) -%}
    {% if role.is_zoned -%}
        epoch({{ on_the_clock(role.sql, role.time_zone) }})
    {%- elif role.type == "temporal" -%}
        epoch(cast({{ role.sql }} as timestamp))
    {%- else -%}
        epoch({{ strictly(role, "timestamp") }})
    {%- endif %}
{%- endmacro %}

{# A term over a unit's rows for which `counts` is true. With `copies`, a row stands for that many. #}
{% macro aggregate_of(term, cells, counts, is_weighted) -%}
    {% set conditions = [counts if counts != "true" and term.function != "once",
        term.only_if ~ " = 1" if term.only_if] | select | list -%}
    {% set cell = term.cell or "1" -%}
    {% set value = "case when %s then %s end" % (conditions | join(" and "), cell) if conditions else cell -%}
    {% set copies = " * copies" if is_weighted else "" -%}
    {% set type = (cells | selectattr("name", "eq", cell) | map(attribute="role.type") | list or [""])[0] -%}
    {% if term.function in ("any", "once") or (term.function == "sum_or_any" and type == "boolean") -%}
        max({{ value }})
    {%- elif term.function == "sum_or_any" and type in ("text", "clean") -%}
        coalesce(sum(case when not {{ cell }}_is_word then {{ value }}{{ copies }} end), 0)
        + coalesce(max(case when {{ cell }}_is_word then {{ value }} end), 0)
    {%- elif term.function == "count" and not is_weighted -%}
        count({{ "*" if value == "1" else value }})
    {%- elif term.function in ("sum", "sum_or_any", "count") -%}
        sum({{ value }}{{ copies }})
    {%- elif term.function == "distinct" -%}
        count(distinct {{ value }})
    {%- elif term.function == "all" -%}
        min({{ value }})
    {%- else -%}
        {{ term.call.replace("{}", value) }}
    {%- endif %}
{%- endmacro %}

{# Two aggregates over a unit's rows: which cell that counts is unreadable, and how many rows have a blank number. #}
{% macro cell_faults(cells, home, counts) -%}
    {% set read = cells | selectattr("home", "eq", home) | rejectattr("role.type", "eq", "boolean") | list -%}
    {% set checked = read | selectattr("reading", "in", ["number", "flag"]) | list -%}
    {% set numbers = cells | selectattr("home", "eq", home) | selectattr("reading", "eq", "number") | list -%}
    {% if checked -%}
    max(case
        when not ({{ counts }}) then null
        {% for cell in checked %}
        when {{ cell.name }} = {{ unreadable }} then {{ cells.index(cell) }}
        {% endfor %}
    end)
    {%- else -%}
    cast(null as integer)
    {%- endif %} as unreadable_cell,
    {% if numbers -%}
    count(case when {{ counts }} and ({{ numbers | map(attribute="name") | join(" is null or ") }} is null) then 1 end)
    {%- else -%}
    0
    {%- endif %} as blank_rows
{%- endmacro %}

{# The sum over units of a metric's linear residual to this power, written out in the sums of its letters' products. #}
{% macro residual_sum(power, moments) -%}
    {% for key, times in moments.items() if key | length == power %}
    {{ "+ " if not loop.first }}{{ "%d * " % times if times > 1 }}per_{{ key | join(" * per_") }} * sum_{{ key }}
    {% endfor %}
{%- endmacro %}

{# Straightens a skewed statistic. The opposite bend undoes it. #}
{% macro straightened(score, bend) -%}
    case
        when {{ bend }} * {{ score }} > 0 then 2 * {{ score }} / (1 + sqrt(1 + 4 * {{ bend }} * {{ score }}))
        else {{ score }} * (1 - {{ bend }} * {{ score }})
    end
{%- endmacro %}
