-- One row per pool of items (all, or the more appealing half): the strides that visit each of its items once.
{{ config(materialized="table") }}
select
    pools.is_popular,
    pools.size,
    list(steps.range order by steps.range) as strides
from (
    values (false, {{ scenario.item_count }}), (true, {{ [scenario.item_count // 2, 1] | max }})
) as pools (is_popular, size)
inner join range(1, {{ scenario.item_count + 1 }}) as steps on pools.size >= steps.range
where gcd(steps.range, pools.size) = 1
group by pools.is_popular, pools.size
