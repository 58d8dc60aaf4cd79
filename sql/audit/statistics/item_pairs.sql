-- One row per block and item that the rest saw too: the block against the rest on that very item, over its strata.
-- With `paired` there is a row for each voter too.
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

{% set summed = "sum" if roles.strata and not settings.paired else "" %}
items as (
    select
        block_id,
        item,
        {{ pair_of("stratum") ~ " as pair," if settings.paired }}
        {% for name in pair_terms %}
            {{ summed }}({{ name }}) as {{ name }},
        {% endfor %}
        {{ summed }}(weight) as weight,
        {{ summed }}({{ chance_term }}) as chance
    from terms
    {{ "group by block_id, item, is_merged" if summed }}
)

select
    block_id,
    item,
    {{ pair_terms | join(", ") }},
    {{ "pair," if settings.paired }}
    weight,
    chance
from items
