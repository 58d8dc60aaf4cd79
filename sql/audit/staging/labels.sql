-- One row per item and label.
{{ config(materialized="table") }}
{% for column in attribute_cells + ["cluster_label"] if roles.cluster or column != "cluster_label" or not roles.attribute %}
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
