{# NULL, not NaN: DuckDB sorts NaN above every number, so 0/0 would rank as the top tier. #}
{% macro ratio(numerator, denominator) -%}
    (cast({{ numerator }} as double) / nullif({{ denominator }}, 0))
{%- endmacro %}

{% macro lift(selected, exposed, global_selected, global_exposed) -%}
    {{ ratio(ratio(selected, exposed), ratio(global_selected, global_exposed)) }}
{%- endmacro %}

{# The value must not be NULL: engines disagree on what greatest and least do with one. #}
{% macro clip(value, low, high) -%}
    least(greatest({{ value }}, {{ low }}), {{ high }})
{%- endmacro %}

{# Sums of integers are HUGEINT or NUMERIC, which BI drivers mishandle. #}
{% macro total(value) -%}
    cast(coalesce(sum({{ value }}), 0) as bigint)
{%- endmacro %}

{% macro total_where(value, condition) -%}
    {{ total("case when " ~ condition ~ " then " ~ value ~ " end") }}
{%- endmacro %}
