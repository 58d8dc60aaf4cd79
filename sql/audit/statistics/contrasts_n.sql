-- Two rows per cell and part: the block against the rest, item by item, on the label's items and on the others.
{{ config(materialized="table") }}
{% set sums = pair_terms | list + pair_products | list + ["chance", "items"] %}
with sides as (
    select {{ sums | join(", ") }}, block_id, part, label_number, true as is_label
    from {{ ref("pair_sums_" ~ n) }}
    union all
    select
        {% for sum in sums %}
            {{ remainder("whole." ~ sum, "own." ~ sum) }} as {{ sum }},
        {% endfor %}
        own.block_id,
        own.part,
        own.label_number,
        false as is_label
    from {{ ref("pair_sums_" ~ n) }} as own
    inner join {{ ref("pair_sums_" ~ n) }} as whole on own.block_id = whole.block_id and own.part = whole.part
    where whole.label_number = 0 and own.items < whole.items
),

rates as (
    select
        *,
        {{ pooled_rates() }},
        -- Herfindahl's index: 1 if one item has all the weight.
        case
            when items > 1 then {{ clip("weight_squares / (weight * weight)", "1 / items", 1) }} else 1
        end as concentration
    from (select *, both_selected + only_own + only_rest + neither as weight from sides) as weighed
    where weight > 0
)

select
    block_id,
    part,
    label_number,
    is_label,
    weight,
    own_rate,
    other_rate,
    own_size,
    other_size,
    only_own,
    only_rest,
    concentration,
    -- How often a pair of votes disagrees, against how often it would if all the items were equally popular.
    least(1, coalesce(
        (only_own + only_rest) / nullif(weight * (own_rate * (1 - other_rate) + other_rate * (1 - own_rate)), 0), 1
    )) as disagreement,
    -- The variance that items add to the log odds ratio, by differing in it more than chance would have them.
    case
        when concentration < 1 - 1e-9 and cross_products > 0 and only_own * only_rest > 0
            then greatest(0, (
                (own_squares * only_rest / only_own - 2 * cross_products + rest_squares * only_own / only_rest)
                / (1 - concentration) - chance
            ) / (only_own * only_rest))
        else 0
    end as scatter
from rates
