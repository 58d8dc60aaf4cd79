{# One spelling for text that looks the same: no outer spaces, composed accents, and NULL for an empty cell.
   \N is how warehouses export NULL. NA and NULL stay text, since NA is also Namibia. #}
{% macro clean_text(text) -%}
    nullif(nullif(nfc_normalize(trim({{ text }})), ''), '\N')
{%- endmacro %}

{% macro clean_constant(value) -%}
    cast({{ folded(clean_text(literal(value | string))) }} as varchar)
{%- endmacro %}

{# In DuckDB, true of most text that is clean already, at a fraction of the cost of cleaning it. #}
{% macro is_plain_ascii(text) -%}
    ({{ text }} >= '!' and {{ text }} <> '\N' and not ends_with({{ text }}, ' ') and strlen({{ text }}) = length({{ text }}))
{%- endmacro %}
