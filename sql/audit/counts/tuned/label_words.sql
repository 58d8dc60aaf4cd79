-- One row per set of label cells, with the words of the items that have them: a shorter key than a text id.
{{ config(materialized="table") }}
select distinct {{ word_keys | join(", ") }}, words.* exclude (item)
from {{ ref("item_words") }} as words
inner join {{ ref("item_rows") }} using (item)
