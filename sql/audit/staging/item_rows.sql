-- One row per item and description of that item: from the items source, or else from the votes.
{{ config(materialized="table") }}
{% if sources.items %}
    select
        {{ as_id(roles.items_key, forms.item) }} as item,
        {{ as_text(roles.items_key) }} as item_id,
        {{ is_kept(roles.item_where) ~ " as is_kept," if roles.item_where }}
        {{ item_cells(roles) }}
    from {{ ref("items_source") }}
{% else %}
    select distinct
        item,
        item_id,
        -- Where a label is the item column itself, it is one item of the list in that cell.
        {% for attribute in roles.attribute %}
            {{ "cast(item_id as varchar) as" if attribute == roles.item }} attribute_{{ loop.index0 }},
        {% endfor %}
        {{ "cast(item_id as varchar) as" if roles.cluster and roles.cluster == roles.item }} cluster_label,
        item_pool
    from {{ ref(listed_by.get("item", "votes")) }}
    where {{ is_used("fate") }}
{% endif %}
