-- One row per distinct score: the only pass over the source. Tied rows are one row from here on, so their order
-- can't matter. Unused rows are kept, by their fate, so that `checks` needs no pass of its own.
{{ config(materialized="table") }}
with used as (
    select
        slice,
        {{ "treatment_flag," if roles.treatment }}
        case when outcome <= {{ outcome("positive") }} then score end as score,
        {{ outcome_columns("copies") }}
    from {{ ref("scored_rows") }}
)

select
    {{ "slice," if roles.slice_by }}
    fate,
    score,
    count(*) as row_count,
    {{ "sum(size)" if roles.count else "cast(count(*) as double)" }} as size,
    {% if roles.treatment %}
        sum(case when treatment_flag = 1 then size else 0 end) as treated,
        sum(case when treatment_flag = 1 then positives else 0 end) as treated_positives,
        sum(case when treatment_flag = 0 then size else 0 end) as controls,
        sum(case when treatment_flag = 0 then positives else 0 end) as control_positives,
    {% endif %}
    sum(positives) as positives
from used
group by {{ "slice," if roles.slice_by }} fate, score
