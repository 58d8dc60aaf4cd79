{# Cells as ids. A program that holds ids as floats, as pandas does after a blank, writes 7 as 7.0
   and rounds long ones. #}

{# An id in the `form` that both of its tables share: integer or text. #}
{% macro as_id(role, form, gaps=no_id) -%}
    {% if form == "integer" and role.type == "integer" -%}
        {{ role.sql }}
    {%- elif form == "integer" -%}
        case
            {{ _when_rounded(role, "bigint") }}
            when regexp_matches({{ as_text(role) }}, '^(0|-?[1-9][0-9]{0,18})([.]0+)?$')
                then try_cast(regexp_replace({{ as_text(role) }}, '[.]0+$', '') as bigint)
        end
    {%- elif role.type not in ("text", "clean", "float") or role.is_tidy | default(false) -%}
        {{ as_text(role) }}
    {%- else -%}
        case
            {% if role.type == "text" %}
            {% set text = "cast(" ~ role.sql ~ " as varchar)" %}
            when {{ is_plain_ascii(text) }} and {{ _is_no_decimal(text) }} then {{ own_text(role) }}
            {% endif %}
            {% if role.type != "float" %}
            {{ "when " ~ trimmed(role) ~ " in " ~ gaps ~ " then null" if gaps }}
            when {{ _is_no_decimal(trimmed(role)) }} then {{ as_text(role) }}
            {% endif %}
            {{ _when_rounded(role, "varchar") }}
            else {{ without_zero_fraction(as_text(role)) }}
        end
    {%- endif %}
{%- endmacro %}

{# A quick test of trimmed text. Addresses and host names have full stops too. #}
{% macro _is_no_decimal(text) -%}
    (strpos({{ text }}, '.') = 0 or strpos('-0123456789', substring({{ text }}, 1, 1)) = 0)
{%- endmacro %}

{# 7.0 is 7, but 007.0 and v1.0 are no numbers that a program would write. #}
{% macro without_zero_fraction(text) -%}
    regexp_replace({{ text }}, '^(0|-?[1-9][0-9]*)[.]0+$', '\1')
{%- endmacro %}

{# True of all clean text that as_id would change or refuse. #}
{% macro may_be_float_text(text) -%}
    (strpos({{ text }}, '.') > 0 and regexp_matches({{ text }}, '^-?[0-9]+[.][0-9eE+]+$'))
{%- endmacro %}

{# From 2^53 up, or 2^24 in four bytes, neighbouring whole numbers are the same float. Decimals are exact.
   The message names no id, which may be private. #}
{% macro _when_rounded(role, type) -%}
    {% set native = role.native_type | default("") -%}
    {% set where = role.source ~ ": " if role.source | default("") else "" -%}
    {% set what = 'column "' ~ role.name ~ '"' if role.name | default("") else "a column" -%}
    {% if role.type in ("text", "clean", "float") and not native.startswith("DECIMAL") -%}
        when
            {% if role.type == "float" %}
            abs(cast({{ role.sql }} as double)) between {{ 2 ** (24 if native in ("FLOAT", "REAL") else 53) }} and 1e308
            {% else %}
            regexp_matches({{ trimmed(role) }}, '^-?([0-9]{16}[.]0|[1-9][.][0-9]+[eE][+]?[0-9]{2})$')
            and abs(try_cast({{ trimmed(role) }} as double)) >= {{ 2 ** 53 }}
            {% endif %}
            {# Reading the cell keeps a planner from raising this for no row. #}
            then cast(cast(error(substring(cast({{ role.sql }} as varchar), 1, 0) || {{ literal(
                "[blocklift] " ~ where ~ what ~ " holds ids that were saved as floats and are too long for one, so different"
                ~ " ids may have been rounded to the same. Export them again as text or integers."
            ) }}) as bigint) as {{ type }})
    {%- endif %}
{%- endmacro %}
