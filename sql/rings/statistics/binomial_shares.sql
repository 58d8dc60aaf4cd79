-- One row per count `taken` of `shown` items at a rate in percent: its chance, and that of so many or more.
{{ config(materialized="table") }}
with masses as (
    select
        shown,
        taken,
        rate,
        exp({{ ln_choose("shown", "taken") }} + taken * ln(rate / 100) + (shown - taken) * ln(1 - rate / 100)) as mass
    from (select distinct shown from {{ ref("slate_completions") }}) as lengths
    inner join range(2, {{ longest_slate + 1 }}) as counts (taken) on lengths.shown >= counts.taken
    cross join range(50, 100) as rates (rate)
)

select
    *,
    sum(mass) over (partition by shown, rate order by taken desc) as tail
from masses
