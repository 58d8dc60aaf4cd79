-- One row per item, with its labels side by side. Where items are too many for the cache, finding one such row is
-- three times as fast as finding a row for each label.
{{ config(materialized="table") }}
select
    {% for slot in range(1, label_slots + 1) %}
        labels[{{ slot }}] as label_{{ slot }},
    {% endfor %}
    item
from (select item, list(label_number) as labels from {{ ref("item_labels") }} group by item) as listed
