-- One row per item and attribute. An item with none has one row, with the attribute empty.
select
    item_id,
    {% if scenario.clusters %}
        'c' || ({{ random_bits(seed, "cluster", ["item_id"]) }} % {{ scenario.clusters }} + 1) as cluster,
    {% endif %}
    list_extract(
        cast({{ literal(scenario.attribute_names) }} as varchar[]),
        unnest(case when len(attributes) = 0 then [null] else attributes end)
    ) as attribute
from {{ ref("item_traits") }}
order by item_id, attribute
