-- One row per item and label. Attributes and clusters are two kinds of label.
{{ config(materialized="table") }}
with listed as (
    {% for attribute in roles.attribute %}
        select
            cast('attribute' as varchar) as kind,
            cast({{ literal(attribute.name ~ "=" if roles.attribute[1:] else "") }} as varchar) as prefix,
            {{ each_value("attribute_" ~ loop.index0, settings.list_separator, attribute) }} as cell,
            item
        from {{ ref("item_rows") }}
        union all
    {% endfor %}
    select
        cast('cluster' as varchar) as kind,
        cast('' as varchar) as prefix,
        cluster_label as cell,
        item
    from {{ ref("item_rows") }}
)

select distinct
    kind,
    prefix || {{ clean_text("cell") }} as label,
    {{ clean_text("cell") }} as value,
    item
from listed
where item is not null and {{ clean_text("cell") }} not in {{ no_label }}
