{# A small integer that stands for one of `names`, with that name beside it for whoever reads the SQL. #}
{% macro code(names, name) -%}
    {{ names.index(name) }} /* {{ name }} */
{%- endmacro %}

{# Planners expect `= 0` to keep a handful of rows, and then sort the votes or build a hash table from them. #}
{% macro is_used(fate) -%}
    {{ fate }} < 1 /* used */
{%- endmacro %}

{% macro numbered(stem, roles) -%}
    {% for role in roles %}{{ stem }}_{{ loop.index0 }}, {% endfor %}
{%- endmacro %}
