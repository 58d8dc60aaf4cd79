-- One row: the rows that each way of counting itemsets of {{ n }} would make.
with families as (
    select count(*) as siblings
    from {{ ref("itemsets_" ~ (n - 1)) }}
    group by slice, prefix_number
)

select
    (select max(itemsets.work) from {{ ref("itemsets_" ~ (n - 1)) }} as itemsets) as extensions,
    (select sum(families.siblings * (families.siblings + 1) / 2) from families) as candidates
