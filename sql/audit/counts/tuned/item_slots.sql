-- One row per item, with its labels side by side. Where items are too many for the cache, finding one such row is
-- twice as fast as finding a row for each label. A label that fits a byte can be summed in an array.
{{ config(materialized="table") }}
select
    {% for slot in range(1, label_slots + 1) %}
        {{ "cast(labels[%d] as utinyint)" % slot if label_count < 256 else "labels[%d]" % slot }} as label_{{ slot }},
    {% endfor %}
    item
from (select item, list(label_number) as labels from {{ ref("item_labels") }} group by item) as listed
