-- One row per item, its labels, block and fate, where the votes carry their own blocks. One pass serves both the
-- list of items and the totals.
{{ config(materialized="table") }}
select
    slice,
    stratum,
    {{ numbered("block", roles.block) }}
    item,
    item_id,
    {% if not sources.items %}
        {{ numbered("attribute", roles.attribute) }}
        cluster_label,
        item_pool,
    {% endif %}
    fate,
    count(*) as row_count,
    {{ total("exposed") if weighted else "count(*)" }} as exposed,
    {{ "sum(squares) as squares," if roles.amount }}
    {{ total_selected("selected", roles) }} as selected
from {{ ref("votes") }}
group by all
