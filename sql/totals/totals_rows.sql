-- One row per row of totals that would be counted: the subtotals, and one that sums up all the other rows.
-- A row is `is_sure` if it is also labelled as a total, or lacks a label. Small figures add up by chance too easily.
{{ config(materialized="table") }}
{% set figures = range(tally.figures | length) %}
{% set same_slice = "over (partition by blocklift_slice)" %}
with marked as (
    select
        *,
        sum(row_count - case when part_rows is null then 0 else 1 end) {{ same_slice }} as plain_rows,
        sum(kept_rows) {{ same_slice }} as all_kept_rows,
        {% for figure in figures %}
            {% set plain = "sum_" ~ figure ~ " - case when part_rows is null then 0 else top_" ~ figure ~ " end" %}
            {{ is_equal("2 * top_" ~ figure, "sum(" ~ plain ~ ") " ~ same_slice) }} {{ "and" if not loop.last }}
        {% endfor %}
            as is_half
    from {{ ref("tallies") }}
    left join {{ ref("subtotals") }} using (labels)
),

found as (
    select
        *,
        is_named or (has_a_gap and top_0 >= 20) as is_sure,
        count(*) over () * {{ tally.figures | length }} > 1 or coalesce(part_rows, plain_rows) > 3 as has_two_sums
    from marked
    where (part_rows is not null or (is_half and plain_rows > 2))
)

select labels, top_0 as figure, is_sure
from found
where
    kept_rows > 0 and coalesce(part_kept_rows, all_kept_rows) > 1
    {{ "and (is_sure or (has_two_sums and top_0 >= 20))" if settings.totals != "drop" }}
