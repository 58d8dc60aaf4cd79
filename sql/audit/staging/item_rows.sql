-- One row per item and description of that item: from the items source, or else from the votes.
{{ config(materialized="table") }}
{% if sources.items %}
    select
        {{ as_id(roles.items_key, forms.item) }} as item,
        {{ as_text(roles.items_key) ~ " as item_id," if roles.cluster or lists_items }}
        {{ is_kept(roles.item_where) ~ " as is_kept," if roles.item_where }}
        {{ item_cells(roles) }}
    from {{ ref("items_source") }}
{% else %}
    select distinct
        {{ item_key(item_key_cells, raw_cells) }} as item,
        item_id,
        {% for role in roles.attribute + [roles.cluster] %}
            {% set cell = "cluster_label" if loop.last else "attribute_" ~ loop.index0 %}
            {% if not role %}
                cast(null as varchar) as {{ cell }},
            {% elif role == roles.item %}
                -- Where a label is the item column itself, it is one item of the list in that cell.
                cast(item_id as varchar) as {{ cell }},
            {% else %}
                {{ item_label(cell, raw_cells) ~ " as" if cell in raw_cells }} {{ cell }},
            {% endif %}
        {% endfor %}
        {{ "cast('' as varchar) as" if not roles.item_pool }} item_pool
    from {{ ref("item_descriptions") }}
{% endif %}
