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
    {% set cells = attribute_cells + ["cluster_label"] * (roles.cluster is not none) + ["item_pool"] * (roles.item_pool is not none) %}
    select distinct
        item,
        item_id,
        {% for role in roles.attribute + [roles.cluster] %}
            {% set cell = "cluster_label" if loop.last else "attribute_" ~ loop.index0 %}
            {% if not role %}
                cast(null as varchar) as {{ cell }},
            {% elif role == roles.item %}
                -- Where a label is the item column itself, it is one item of the list in that cell.
                cast(item_id as varchar) as {{ cell }},
            {% else %}
                {{ (as_label if loop.last else as_text)(raw_cells[cell]) ~ " as" if cell in raw_cells }} {{ cell }},
            {% endif %}
        {% endfor %}
        {{ "cast('' as varchar) as" if not roles.item_pool }} item_pool
    from (
        select distinct {{ (["item", "item_id"] + cells) | join(", ") }}
        from {{ ref("used_votes") }}
    ) as descriptions
{% endif %}
