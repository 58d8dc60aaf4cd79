{# Reading users' cells. A `role` has the `sql` of a column or expression, and its `type`: boolean, integer, float,
   temporal, list, text, or clean for text that has been through clean_text. #}

{# Joins the parts of compound keys and lists. No label holds the unit separator. #}
{% macro separator() -%}
    chr(31)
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
        array_to_string(cast({{ role.sql }} as varchar[]), {{ separator() }})
    {%- elif role.type == "text" -%}
        {{ clean_text("cast(" ~ role.sql ~ " as varchar)") }}
    {%- else -%}
        cast({{ role.sql }} as varchar)
    {%- endif %}
{%- endmacro %}

{# A key that a join or a window can use, so never NULL. Unused keys are the empty text. #}
{% macro as_key(role) -%}
    {% if role %}coalesce({{ as_text(role) }}, '(blank)'){% else %}cast('' as varchar){% endif %}
{%- endmacro %}

{# An id in the `form` that both of its tables share: integer, text, or numeral for text where 7.0 means 7. #}
{% macro as_id(role, form) -%}
    {% if form == "integer" and role.type == "integer" -%}
        {{ role.sql }}
    {%- elif form == "integer" -%}
        case
            when regexp_matches({{ as_text(role) }}, '^(0|-?[1-9][0-9]{0,18})([.]0+)?$')
                then try_cast({{ as_id(role, "numeral") }} as bigint)
        end
    {%- elif form == "numeral" -%}
        regexp_replace({{ as_text(role) }}, '[.]0+$', '')
    {%- else -%}
        {{ as_text(role) }}
    {%- endif %}
{%- endmacro %}

{% macro compound_key(parts) -%}
    concat_ws({{ separator() }}{% for part in parts %}, coalesce(cast({{ part }} as varchar), ''){% endfor %})
{%- endmacro %}

{# One row for each value in a cell. An empty cell still gives one row, blank; PostgreSQL splits '' into none. #}
{% macro each_value(text, list_separator) -%}
    {% set cell = "coalesce(" ~ text ~ ", '')" -%}
    {% if list_separator %}
        {% set cell = "replace(" ~ cell ~ ", " ~ literal(list_separator) ~ ", " ~ separator() ~ ")" -%}
    {% endif %}
    unnest(string_split({{ cell }} || case when coalesce({{ text }}, '') = '' then ' ' else '' end, {{ separator() }}))
{%- endmacro %}

{% macro is_nan(number) -%}
    cast({{ number }} as double) = cast('NaN' as double)
{%- endmacro %}

{# For flags and numbers only: as a label, NA is Namibia. #}
{% macro is_missing(role) -%}
    {% if role.type in ("text", "clean") -%}
        coalesce(lower({{ as_text(role) }}), 'na') in ('na', 'n/a', '#n/a', '<na>', 'nan', 'null')
    {%- elif role.type == "float" -%}
        coalesce({{ is_nan(role.sql) }}, true)
    {%- else -%}
        {{ role.sql }} is null
    {%- endif %}
{%- endmacro %}

{# NULL where the cell is missing or is no number. #}
{% macro as_number(role) -%}
    {% if role.type == "integer" -%}
        {{ role.sql }}
    {%- elif role.type == "boolean" -%}
        cast({{ role.sql }} as integer)
    {%- elif role.type == "float" -%}
        nullif(cast({{ role.sql }} as double), cast('NaN' as double))
    {%- else -%}
        case
            {% if role.thousands_mark %}
            when regexp_matches({{ as_text(role) }}, '^-?[1-9][0-9]{0,2}[{{ role.thousands_mark }}][0-9]{3}$') then null
            {% endif %}
            when not ({{ is_missing(role) }}) then try_cast({{ as_decimal_text(role) }} as double)
        end
    {%- endif %}
{%- endmacro %}

{# 1 or 0; NULL where the cell is missing; -1 where it is not a flag. #}
{% macro as_flag(role) -%}
    {% if role.type == "boolean" -%}
        cast({{ role.sql }} as integer)
    {%- elif role.type == "integer" -%}
        {# DuckDB drops these tests where a column's statistics settle them. #}
        case
            when {{ role.sql }} < 0 then -1 when {{ role.sql }} > 1 then -1 else cast({{ role.sql }} as integer)
        end
    {%- else -%}
        case
            {% if role.type in ("text", "clean") %}
            when cast({{ role.sql }} as varchar) = '0' then 0
            when cast({{ role.sql }} as varchar) = '1' then 1
            when lower({{ as_text(role) }}) in ('false', 'f', 'no', 'n') then 0
            when lower({{ as_text(role) }}) in ('true', 't', 'yes', 'y') then 1
            {% endif %}
            when {{ as_number(role) }} = 0 then 0
            when {{ as_number(role) }} = 1 then 1
            when not ({{ is_missing(role) }}) then -1
        end
    {%- endif %}
{%- endmacro %}

{# A whole number; NULL where the cell is missing; -1 where it is not a count.
   Beside decimal commas, 1.000 and 1,000 could each be one or a thousand. #}
{% macro as_count(role) -%}
    case
        {% if role.decimal_comma %}
        when regexp_matches({{ as_text(role) }}, '^[1-9][0-9]{0,2}[.,][0-9]{3}$') then -1
        {% endif %}
        when {{ as_number(role) }} between 0 and 1e15 and {{ as_number(role) }} = floor({{ as_number(role) }})
            then cast({{ as_number(role) }} as bigint)
        when not ({{ is_missing(role) }}) then -1
    end
{%- endmacro %}

{# A finite number from 0 up; NULL where the cell is missing; -1 where it is anything else. #}
{% macro as_amount(role) -%}
    case
        when {{ as_number(role) }} between 0 and 1e100 then cast({{ as_number(role) }} as double)
        when not ({{ is_missing(role) }}) then -1
    end
{%- endmacro %}

{# True for the rows that a `where` setting keeps. #}
{% macro is_kept(role) -%}
    {% if role %}coalesce({{ as_flag(role) }} = 1, false){% else %}true{% endif %}
{%- endmacro %}

{# A row that is filtered out may hold anything, so its expressions must not run. #}
{% macro if_kept(role, value) -%}
    {% if role %}case when {{ is_kept(role) }} then {{ value }} end{% else %}{{ value }}{% endif %}
{%- endmacro %}

{# Something to sort by time: a number, or an ISO date as seconds. NULL where the cell is neither. #}
{% macro as_moment(role) -%}
    {% if role.type in ("text", "clean") -%}
        coalesce(
            {# A double would merge nanosecond clocks. #}
            try_cast({{ as_decimal_text(role) }} as decimal(38, 9)),
            cast(epoch(try_cast({{ as_text(role) }} as timestamptz)) as decimal(38, 9))
        )
    {%- elif role.type == "temporal" -%}
        {{ role.sql }}
    {%- else -%}
        {{ as_number(role) }}
    {%- endif %}
{%- endmacro %}

{% macro as_decimal_text(role) -%}
    {{ "replace(" ~ as_text(role) ~ ", ',', '.')" if role.decimal_comma else as_text(role) }}
{%- endmacro %}

{# Two text cells in a user's expression: numbers if both are, else text. Ids such as 007 are equal only as text. #}
{% macro compare_cells(left, operator, right) -%}
    {% set numbers = as_number(left) ~ " " ~ operator ~ " " ~ as_number(right) -%}
    {% set texts = as_text(left) ~ " " ~ operator ~ " " ~ as_text(right) -%}
    case
        {% if operator in ("=", "<>") %}
        when regexp_matches({{ as_text(left) }} || ' ' || {{ as_text(right) }}, '(^| )0[0-9]|[0-9]{16}') then {{ texts }}
        {% else %}
        when {{ is_missing(left) }} or {{ is_missing(right) }} then null
        {% endif %}
        else coalesce({{ numbers }}, {{ texts }})
    end
{%- endmacro %}

{# A text cell that an expression uses as a number, timestamp or boolean. One that is none fails the query,
   with a tag that tells our message from the engine's own. #}
{% macro strictly(role, use) -%}
    {% set value, type, wanted = {
        "number": (as_number(role), "double", "a number, with no mark that could separate thousands"),
        "timestamp": ("try_cast(" ~ as_text(role) ~ " as timestamp)", "timestamp", "a date such as 2024-02-01"),
        "boolean": ("nullif(" ~ as_flag(role) ~ ", -1) = 1", "boolean", "true or false"),
    }[use] -%}
    coalesce({{ value }}, case
        when not ({{ is_missing(role) }}) then cast(error(
            {{ literal('[blocklift] ' ~ role.source ~ ': column "' ~ role.name ~ '" holds ') }} || {{ quoted(as_text(role)) }}
            || ', where an expression needs {{ wanted }}. Mend the cell, or convert it with try_cast or strptime.'
        ) as {{ type }})
    end)
{%- endmacro %}
