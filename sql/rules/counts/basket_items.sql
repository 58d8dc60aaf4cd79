-- One row per basket: the numbers of its items that may be frequent, each once.
{{ config(materialized="table") }}
with frequent as (
    select
        {{ "cast(1 as hugeint) << (item_number % 126) as item_bit," if in_steps }}
        *
    from {{ ref("items") }}
    where may_be_frequent
)

select
    {{ "max(entries.weight) as weight," if not roles.basket }}
    {% if target_items %}
        -- Targets are numbered last, so this says which of the basket's items they are. NULL if it has none.
        min(case when items.is_target then items.item_number end) as first_target,
    {% endif %}
    max(items.item_number) as last_item,
    {% if in_steps %}
        -- list_distinct is slow, and items that each set a different bit are distinct already.
        case
            when bit_count(bit_or(items.item_bit)) = count(*) then array_agg(items.item_number)
            else list_distinct(array_agg(items.item_number))
        end as item_numbers
    {% else %}
        list_distinct(array_agg(items.item_number)) as item_numbers
    {% endif %}
from {{ ref("entries") }} as entries
inner join frequent as items
    on
        entries.item = items.item
        {{ "and entries.slice = items.slice" if roles.slice_by }}
        {{ "and entries.cell_number = items.cell_number" if roles.consequent }}
{{ "where hash(entries.basket) % " ~ passes ~ " = " ~ this_pass if passes > 1 }}
group by entries.basket
