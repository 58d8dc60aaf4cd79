-- One row per basket: the numbers of its items that may be frequent, each once.
{{ config(materialized="table") }}
select
    {{ "max(entries.weight) as weight," if not roles.basket }}
    {% if target_items %}
        -- Targets are numbered last, so this says which of the basket's items they are. NULL if it has none.
        min(case when items.is_target then items.item_number end) as first_target,
    {% endif %}
    list_distinct(array_agg(items.item_number)) as item_numbers
from {{ ref("entries") }} as entries
inner join {{ ref("items") }} as items
    on
        entries.item = items.item
        {{ "and entries.slice = items.slice" if roles.slice_by }}
        {{ "and entries.cell_number = items.cell_number" if roles.consequent }}
where items.may_be_frequent
group by entries.basket
