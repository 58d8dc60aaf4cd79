-- One row per block of each audit, which is one slice and one grouping. The statistics join on these two numbers.
-- The block '' is voters with no block: part of everyone else, but never judged.
{{ config(materialized="table") }}
select
    cast(dense_rank() over (order by slice, grouping_number) as integer) as audit_id,
    cast(row_number() over (order by slice, grouping_number, block) as integer) as block_id,
    slice,
    grouping_number,
    block,
    {{ in_rest(settings) }} as in_rest
from {{ ref("item_totals") }}
group by slice, grouping_number, block
