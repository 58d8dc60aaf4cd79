-- One row per slice and pool of eligible_by: voters who chose among the same items. Each is searched apart.
{{ config(materialized="table") }}
select
    cast(row_number() over (order by slice, pool) as integer) as electorate,
    slice,
    pool,
    count(*) as voters
from {{ ref("ballots") }}
group by slice, pool
