{% if n == 0 %}
    -- One row per cell: the sums of item_pairs over the label's items.
{% else %}
    -- One row per finding to retest, and for all items, in each part that its block's drivers split the items into.
{% endif %}
{{ config(materialized="table") }}
{% if n > 0 %}
    with retested as (
        select block_id, label_number, driver, earlier_driver from {{ ref("drivers_" ~ n) }}
        where label_number <> driver
    ),

    splits as (
        select distinct block_id, driver, earlier_driver from retested
    ),

    parts as (
        select
            pairs.*,
            case when now.item is null then 0 else 1 end + case when earlier.item is null then 0 else 2 end as part
        from {{ ref("item_pairs") }} as pairs
        inner join splits on pairs.block_id = splits.block_id
        left join {{ ref("item_labels") }} as now on pairs.item = now.item and splits.driver = now.label_number
        left join {{ ref("item_labels") }} as earlier
            on pairs.item = earlier.item and splits.earlier_driver = earlier.label_number
    ),

    wanted as (
        select block_id, label_number from retested
        union all
        select block_id, 0 as label_number from splits
    )
{% endif %}

select
    block_id,
    {{ "part" if n > 0 else "0 as part" }},
    label_number,
    {% for name in pair_terms | list + pair_products | list + ["chance"] %}
        sum({{ name }}) as {{ name }},
    {% endfor %}
    cast(count(*) as double) as items
from {{ "parts" if n > 0 else ref("item_pairs") }}
inner join {{ ref("item_labels") }} using (item)
{{ "inner join wanted using (block_id, label_number)" if n > 0 }}
group by block_id, {{ "part, " if n > 0 }}label_number
