-- One row, if the baskets' integer ids are close enough together to be counted with a bit for each.
select
    min(basket_id) as first_id,
    max(basket_id) as last_id
from {{ ref("basket_rows") }}
having cast(max(basket_id) as double) - min(basket_id) < 2e7 and abs(cast(max(basket_id) as double)) < 1e15
