-- One row: how many rows of votes met each fate, and how much work the used ones will make.
{{ config(materialized="table") }}
with labels as (
    select count(*) as every_label from {{ ref("label_numbers") }}
),

kept as (
    select
        {{ total_where("row_count", "grouping_number = 0") }} as used,
        {% for name in ["without_attribute", "unlisted", "exposed", "selected"] %}
            {{ total_where(name, "grouping_number = 0") }} as {{ name }},
        {% endfor %}
        count(distinct case when grouping_number = 0 and row_count > 0 then slice end) as slices,
        -- A block has no more cells than there are labels, or than its items carry.
        {{ total("least(totals.labels, every_label)") }} as cells
    from {{ ref("block_totals") }} as totals
    cross join labels
),

left_out as (
    select
        {% for name in fates[1:] %}
            {{ total_where("row_count", "fate = " ~ fate(name)) }} as {{ name }},
        {% endfor %}
        {{ total("row_count") }} as unused
    from {{ ref("votes_by_voter" if coded else "row_totals") }}
    where fate > {{ fate("used") }}{{ " and grouping_number = 0" if not coded }}
)

select kept.*, left_out.*, used + unused as rows_read, every_label as labels
from kept
cross join left_out
cross join labels
