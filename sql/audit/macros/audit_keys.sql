{# The leading columns of a result table. #}
{% macro audit_keys(roles) -%}
    {{ "slice," if roles.slice_by }}
    {{ block_column(roles) ~ " as block_column," if roles.block[1:] }}
{%- endmacro %}

{% macro block_column(roles) -%}
    {{ for_block_column(roles.block | map(attribute="name") | list) }}
{%- endmacro %}

{# Calibration runs many audits as the slices of one, and keeps their families apart by `slice` or part of it. #}
{% macro family_keys(slices_apart) -%}
    {{ ("slice" if slices_apart is true else slices_apart) ~ ", " if slices_apart }}
{%- endmacro %}

{# A slice or stratum as its label, where it was counted by its own value. #}
{% macro part_label(key, raw_parts) -%}
    {{ as_key(raw_parts[key]) if key in raw_parts else key }}
{%- endmacro %}
