-- One row: how many pairs of a group and an item `impact` has to rank.
{{ config(materialized="table") }}
select {{ total("items") }} as pairs
from {{ ref("slate_groups") }}
inner join (
    select slice, count(distinct item) as items
    from {{ ref("numbered_items") }}
    inner join {{ ref("electorates") }} using (electorate)
    group by slice
) as slices using (slice)
