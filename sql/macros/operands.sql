{# Text cells inside a user's expression. #}

{# Two cells: numbers if both are, dates if they look it, else text. Ids such as 007 are equal only as text. #}
{% macro compare_cells(left, operator, right) -%}
    {% set texts = as_text(left) ~ " " ~ operator ~ " " ~ as_text(right) -%}
    case
        {% if operator in ("=", "<>") %}
        when {{ as_text(left) }} = {{ as_text(right) }} then {{ texts }}
        when
            {{ is_iso_date(left) }} and ({{ is_iso_date(right) }} or {{ is_other_date(right) }})
            or {{ is_iso_date(right) }} and {{ is_other_date(left) }}
        {% else %}
        when {{ is_missing(left) }} or {{ is_missing(right) }} then null
        when {{ as_number(left) }} + {{ as_number(right) }} is not null
            then {{ as_number(left) }} {{ operator }} {{ as_number(right) }}
        when {{ _is_clock(left) }} or {{ _is_clock(right) }}
            then {{ strictly(left, "clock") }} {{ operator }} {{ strictly(right, "clock") }}
        when {{ is_iso_date(left) }} or {{ is_iso_date(right) }} or {{ is_other_date(left) }} or {{ is_other_date(right) }}
        {% endif %}
            then {{ strictly(left, "instant") }} {{ operator }} {{ strictly(right, "instant") }}
        {% if operator in ("=", "<>") %}
        when regexp_matches({{ as_text(left) }} || ' ' || {{ as_text(right) }}, '(^| )0[0-9]|[0-9]{16}') then {{ texts }}
        else coalesce({{ as_number(left) }} {{ operator }} {{ as_number(right) }}, {{ texts }})
        {% else %}
        else {{ texts }}
        {% endif %}
    end
{%- endmacro %}

{% macro _is_clock(role) -%}
    regexp_matches({{ trimmed(role) }}, '^[0-9]{1,2}:[0-9]{2}')
{%- endmacro %}

{# A time of day as 09:30:00, which sorts as text. #}
{% macro _as_clock(role) -%}
    case
        when regexp_matches({{ trimmed(role) }}, '^[0-9]{1,2}:[0-9]{2}$') then lpad({{ trimmed(role) }}, 5, '0') || ':00'
        when regexp_matches({{ trimmed(role) }}, '^[0-9]{1,2}:[0-9]{2}:[0-9]{2}$') then lpad({{ trimmed(role) }}, 8, '0')
    end
{%- endmacro %}

{# A cell that is used as a number, boolean, clock, timestamp or instant. One that is none fails the query, with a tag
   that tells our message from the engine's own. A `maybe_` use fails only for a date with several readings. #}
{% macro strictly(role, use) -%}
    {% if use == "number" -%}
        {% set value, type = as_number(role), "double" -%}
        {% set wanted = "a number, with no mark that could separate thousands. Mend the cell, or use try_cast." -%}
    {% elif use == "clock" -%}
        {% set value, type = _as_clock(role), "varchar" -%}
        {% set wanted = "a time of day on the 24-hour clock, such as 9:30. Convert it with strptime." -%}
    {% elif use == "boolean" -%}
        {% set value, type = "nullif(" ~ as_flag(role) ~ ", -1) = 1", "boolean" -%}
        {% set wanted = "true or false. Mend the cell, or use try_cast." -%}
    {% else -%}
        {% set value = as_timestamp(role, "instant" in use) -%}
        {% set type = "timestamptz" if "instant" in use else "timestamp" -%}
        {% set column = role.name if role.name.isidentifier() else identifier(role.name) -%}
        {% set wanted = "a date with one reading, such as 2024-02-01. State its format, as in strptime(" ~ column
            ~ ", '%d/%m/%y'), or for a spreadsheet's day number write date '1899-12-30' + cast(" ~ column ~ " as integer)." -%}
    {% endif -%}
    coalesce({{ value }}, case
        {% if "maybe" in use %}
        when {{ is_other_date(role) }} or regexp_matches({{ as_text(role) }}, '^[0-9]{5}([.][0-9]+)?$')
        {% else %}
        when not ({{ is_missing(role) }})
        {% endif %}
            then cast(error(
                {{ literal('[blocklift] ' ~ role.source ~ ': column "' ~ role.name ~ '" holds ') }} || {{ quoted(as_text(role)) }}
                || {{ literal(", where an expression needs " ~ wanted) }}
            ) as {{ type }})
    end)
{%- endmacro %}

{# To test for one date. A word such as "pilot" among the dates is simply not that date. #}
{% macro as_date_or_word(role) -%}
    coalesce({{ strictly(role, "maybe_date") }}, case when {{ as_text(role) }} is not null then timestamp '0001-01-01' end)
{%- endmacro %}

{# To compare with the start of an ISO date, such as '2025-03'. #}
{% macro as_iso_text(role) -%}
    case
        when {{ is_iso_date(role) }} or {{ is_other_date(role) }} then cast({{ strictly(role, "timestamp") }} as varchar)
        else {{ as_text(role) }}
    end
{%- endmacro %}

{% macro place_in_order(role) -%}
    case {{ as_text(role) }}
        {% for label in role.order %}
        when {{ literal(label) }} then {{ loop.index0 }}
        {% endfor %}
    end
{%- endmacro %}
