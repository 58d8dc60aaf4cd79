-- One row per block and item that the rest saw too: the block against the rest on that very item, over its strata.
{{ config(materialized="ephemeral") }}
with terms as (
    select
        *,
        {% for name, term in pair_terms.items() %}
            {{ term }} as {{ name }},
        {% endfor %}
        exposed * rest_exposed / size as weight
    from (select *, exposed + rest_exposed as size from {{ ref("item_cells") }} where rest_exposed > 0) as shared
),

{% set summed = "sum" if roles.strata else "" %}
items as (
    select
        block_id,
        item,
        {% for name in pair_terms %}
            {{ summed }}({{ name }}) as {{ name }},
        {% endfor %}
        {{ summed }}(weight) as weight,
        -- How much the item's odds ratio would stray by chance alone.
        {{ summed }}(
            ((exposed - selected + rest_selected + 1) * only_own
            + (selected + rest_exposed - rest_selected + 1) * only_rest) / size
        ) as chance
    from terms
    {{ "group by block_id, item, is_merged" if roles.strata }}
)

select
    block_id,
    item,
    {{ pair_terms | join(", ") }},
    {% for name, (left, right) in pair_products.items() %}
        {{ left }} * {{ right }} as {{ name }},
    {% endfor %}
    chance
from items
