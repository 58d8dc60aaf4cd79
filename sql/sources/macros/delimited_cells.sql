{% macro cell_list(header) -%}
    {% for name in header %}c{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro first_filled_cell(header) -%}
    case when c0 >= '!' then c0 else coalesce(
        {%- for name in header %}nullif(trim(c{{ loop.index0 }}), ''){{ ", " if not loop.last }}{% endfor -%}
    ) end
{%- endmacro %}

{# Spaces, quotes, tabs, line ends, no-break spaces and the byte-order mark of a file that was appended. #}
{% set padding = "' \"' || chr(9) || chr(10) || chr(13) || chr(160) || chr(65279)" %}
