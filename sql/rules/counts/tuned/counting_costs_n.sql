-- One row: how many itemsets of {{ n }} there are, and what extending them would make. NULL if none is open.
select
    count(*) as itemsets,
    count(*) * (select count(*) from {{ ref("itemsets_1") }}) as combinations,
    max(case when is_open then extension_rows end) as extension_rows,
    max(case when is_open then candidates end) as candidates
from {{ ref("itemsets_" ~ n) }}
