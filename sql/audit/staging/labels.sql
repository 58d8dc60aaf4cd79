-- One row per item and label. Attributes and clusters are two kinds of label.
-- Items share few cells, so each different cell is split and cleaned once.
{{ config(materialized="table") }}
{% set columns = attribute_cells + ["cluster_label"] %}
with listed as (
    {% for column in columns %}
        {% set attribute = roles.attribute[loop.index0] if not loop.last else none %}
        select
            {{ loop.index0 }} as column_number,
            cast('{{ "attribute" if attribute else "cluster" }}' as varchar) as kind,
            cast({{ literal(attribute.name ~ "=" if attribute and roles.attribute[1:] else "") }} as varchar) as prefix,
            {{ each_value("whole_cell", settings.list_separator, attribute) if attribute else "whole_cell" }} as cell,
            whole_cell
        from (select distinct {{ column }} as whole_cell from {{ ref("item_rows") }}) as different
        {{ "union all" if not loop.last }}
    {% endfor %}
),

cleaned as (
    select column_number, kind, prefix, whole_cell, {{ clean_text("cell") }} as value
    from listed
    where {{ clean_text("cell") }} not in {{ no_label }}
)

{% for column in columns %}
    select distinct cleaned.kind, cleaned.prefix || cleaned.value as label, cleaned.value, described.item
    from {{ ref("item_rows") }} as described
    inner join cleaned on described.{{ column }} = cleaned.whole_cell and cleaned.column_number = {{ loop.index0 }}
    where described.item is not null
    {{ "union all" if not loop.last }}
{% endfor %}
