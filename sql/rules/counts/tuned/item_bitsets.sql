-- One row per item and batch of baskets: a bit for each basket, set if it holds the item. A batch's baskets share a
-- slice and a weight. Batches keep bitsets short, however many baskets there are.
{{ config(materialized="table") }}
with placed as (
    select
        listed.item_numbers,
        {{ 1 if roles.basket else "listed.weight" }} as weight,
        row_number() over (partition by items.slice{{ ", listed.weight" if not roles.basket }}) - 1 as place
    from {{ ref("basket_items") }} as listed
    inner join {{ ref("items") }} as items on listed.item_numbers[1] = items.item_number
),

held as (
    select
        weight,
        place,
        unnest(item_numbers) as item_number
    from placed
)

select
    item_number,
    weight,
    place // {{ batch_size }} as batch,
    bitstring_agg(cast(place % {{ batch_size }} as integer), 0, {{ batch_size - 1 }}) as bits
from held
group by item_number, weight, batch
