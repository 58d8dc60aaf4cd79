-- One row per row of the source, stored with the highest scores first. Narrow, since sorting moves every column.
{{ config(materialized="table") }}
select
    score,
    cast(outcome as tinyint) as outcome
from {{ ref("scored_rows") }}
order by score desc
