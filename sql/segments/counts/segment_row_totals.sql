-- One row per item and fate, in place of `row_totals`: all voters are in one block.
{{ config(materialized="table") }}
with parts as (
    {% if settings.selections_only %}
        select item, fate, 1 as row_count, 0 as exposed, 1 as selected from {{ ref("selections") }}
        union all
        select item, {{ fate("used") }} as fate, 0 as row_count, ballots as exposed, 0 as selected
        from (select pool, count(*) as ballots from {{ ref("ballots") }} group by pool) as sizes
        inner join {{ ref("pools") }} using (pool)
    {% else %}
        select item, fate, 1 as row_count, exposed, selected from {{ ref("votes") }}
    {% endif %}
)

select
    '' as slice,
    0 as grouping_number,
    '' as stratum,
    '' as block,
    item,
    fate,
    {{ total("row_count") }} as row_count,
    {{ total("exposed") }} as exposed,
    {{ total_selected("selected", roles) }} as selected
from parts
group by item, fate
