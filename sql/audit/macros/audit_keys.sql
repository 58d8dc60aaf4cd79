{# The leading columns of a result table. #}
{% macro audit_keys(roles) -%}
    {{ "slice," if roles.slice_by }}
    {{ block_column(roles) ~ " as block_column," if roles.block[1:] }}
{%- endmacro %}

{% macro block_column(roles) -%}
    {% if roles.block[1:] %}
    case grouping_number
        {% for block in roles.block %}
        when {{ loop.index0 }} then {{ literal(block.name) }}
        {% endfor %}
    end
    {%- else %}
    cast({{ literal(roles.block[0].name) }} as varchar)
    {%- endif %}
{%- endmacro %}

{% macro reference_block(settings) -%}
    {{ clean_constant(settings.reference) }}
{%- endmacro %}

{# Whether a row's block is part of what other blocks are compared with. #}
{% macro in_rest(settings) -%}
    {{ "true" if settings.reference is none else "block = " ~ reference_block(settings) }}
{%- endmacro %}

{# Calibration runs many audits as the slices of one, and keeps their families apart by `slice` or part of it. #}
{% macro family_keys(slices_apart) -%}
    {{ ("slice" if slices_apart is true else slices_apart) ~ ", " if slices_apart }}
{%- endmacro %}
