-- One row per item: a few words, with a 1 in the lane of each label that the item has.
-- Words are doubles, which hold 53 bits exactly and add up twice as fast as DuckDB's overflow-safe integers.
-- Within one statement, a planner that sees the grouping knows that items are unique, and hashes them, not the votes.
{{ config(materialized="ephemeral" if in_one_statement else "table") }}
select
    {% for word in range(packing.words) %}
        sum(case when word = {{ word }} then one else 0 end) as word_{{ word }},
    {% endfor %}
    item
from {{ ref("item_labels") }}
inner join (
    select
        label_number,
        label_number // {{ packing.lanes }} as word,
        cast(cast(1 as bigint) << cast(label_number % {{ packing.lanes }} * {{ packing.bits }} as integer) as double) as one
    from {{ ref("label_numbers") }}
) as lanes using (label_number)
group by item
