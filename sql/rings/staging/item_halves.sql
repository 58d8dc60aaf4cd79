-- One row per item and half of the voters: how many have it in the log, and how many selected it.
{{ config(materialized="table") }}
select
    item_number,
    {{ half_of("voter_number") }} as half,
    count(*) as marks,
    count(*) filter (is_selected) as selected
from {{ ref("marks") }}
group by item_number, half
