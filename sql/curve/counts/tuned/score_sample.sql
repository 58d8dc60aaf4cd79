-- One row: how many distinct scores the first rows hold.
select count(distinct score) as scores
from (
    select score
    from {{ ref("scored_rows") }}
    limit {{ sample_size }}
) as first_rows
