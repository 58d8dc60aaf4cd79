-- One row: how many rows of votes met each fate, and how much work the used ones will make.
{{ config(materialized="table") }}
with described as (
    select
        item,
        count(case when kind = 'attribute' then 1 end) as attributes,
        count(*) as labels
    from {{ ref("labels") }}
    group by item
),

totals as (
    select
        row_totals.*,
        coalesce(described.attributes, 0) as attributes,
        coalesce(described.labels, 0) + 1 as labels,
        listed.item is not null as is_listed,
        {{ is_used("row_totals.fate") }} as is_used,
        case when row_totals.grouping_number = 0 then row_totals.row_count else 0 end as once
    from {{ ref("row_totals") }} as row_totals
    left join described on row_totals.item = described.item
    left join (select distinct item from {{ ref("item_rows") }}) as listed on row_totals.item = listed.item
),

by_block as (
    select
        slice,
        {% for name in fates %}
            {{ total_where("once", "fate = " ~ fate(name)) }} as {{ name }},
        {% endfor %}
        {{ total("once") }} as rows_read,
        {{ total_where("once", "is_used and attributes = 0") }} as without_attribute,
        {{ total_where("once", "is_used and not is_listed") }} as unlisted,
        {{ total_where("exposed", "is_used and grouping_number = 0") }} as exposed,
        {{ total_where("sign(selected)" if roles.amount else "selected", "is_used and grouping_number = 0") }}
            as selected,
        -- A block has no more cells than there are labels, or than its items carry.
        least({{ total_where("labels", "is_used") }}, (select count(*) from {{ ref("label_numbers") }})) as cells
    from totals
    group by slice, grouping_number, stratum, block
)

select
    {% for name in fates + ["rows_read", "without_attribute", "unlisted", "exposed", "selected"] %}
        {{ total(name) }} as {{ name }},
    {% endfor %}
    count(distinct case when used > 0 then slice end) as slices,
    (select count(*) from {{ ref("label_numbers") }}) as labels,
    {{ total("cells") }} as cells
from by_block
