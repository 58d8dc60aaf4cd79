-- One row per block and attribute of the same name.
select distinct
    blocks.grouping_number,
    blocks.block,
    labels.label
from {{ ref("blocks") }} as blocks
inner join {{ ref("label_cells") }} as labels on blocks.block = labels.value
where labels.kind = 'attribute'
