-- One row per block column that has a reference. One that names no column serves each that has such a block.
{{ config(materialized="table") }}
select
    blocks.grouping_number as column_number,
    blocks.block as reference
from {{ ref("reference_rows") }} as named
inner join {{ ref("blocks") }} as blocks
    on named.block = blocks.block and coalesce(named.column_number, blocks.grouping_number) = blocks.grouping_number
