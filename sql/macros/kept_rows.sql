{# True for the rows that a `where` setting keeps. #}
{% macro is_kept(role) -%}
    {% if role %}coalesce({{ as_flag(role) }} = 1, false){% else %}true{% endif %}
{%- endmacro %}

{# A row that is filtered out may hold anything, so its expressions must not run. #}
{% macro if_kept(role, value) -%}
    {% if role %}case when {{ is_kept(role) }} then {{ value }} end{% else %}{{ value }}{% endif %}
{%- endmacro %}
