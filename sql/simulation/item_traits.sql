-- One row per item: its attributes, as places in the scenario's list of them, its appeal and its rank by appeal.
{{ config(materialized="table") }}
{% set names = scenario.attribute_names %}
with listed as (
    {% for group in scenario.items %}
        select
            {{ scenario.items[:loop.index0] | sum(attribute="count") }} + range + 1 as item_id,
            {{ places_in(names, group.attributes) }} as given
        from range({{ group.count }})
        {{ "union all" if not loop.last }}
    {% endfor %}
),

drawn as (
    select
        item_id,
        list_sort(list_distinct(given || list_filter(
            range({{ names | length - scenario.random_attributes + 1 }}, {{ names | length + 1 }}),
            lambda number: {{ uniform(seed, "attribute", ["item_id", "number"]) }} < {{ scenario.attribute_share }}
        ))) as attributes,
        {{ uniform(seed, "appeal", ["item_id"]) }} as appeal
    from listed
)

select
    *,
    row_number() over (order by appeal desc, item_id asc) - 1 as appeal_rank
from drawn
