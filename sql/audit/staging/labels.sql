-- One row per item and label.
{{ config(materialized="table") }}
{# With no labels at all, the empty cluster gives an empty table of the right types. #}
{% for column in attribute_cells + (["cluster_label"] if roles.cluster or not roles.attribute else []) %}
    select distinct described.item, cells.label_number
    from {{ ref("coded_items" if "item" in coded else "item_rows") }} as described
    inner join (
        select whole_cell, label_number
        from {{ ref("label_cells") }}
        inner join {{ ref("label_numbers") }} using (kind, label)
        where column_number = {{ loop.index0 }}
    ) as cells
        on described.{{ column }} = cells.whole_cell
    where described.item is not null
    {{ "union all" if not loop.last }}
{% endfor %}
