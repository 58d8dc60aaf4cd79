-- One row per distinct score: the only pass over the source. Tied rows are one row from here on, so their order
-- can't matter. Unused rows are kept, by their fate, so that `checks` needs no pass of its own.
{{ config(materialized="table") }}
with used as (
    select
        slice,
        case when outcome > {{ outcome("positive") }} then outcome else 0 end as fate,
        case when outcome <= {{ outcome("positive") }} then score end as score,
        case when outcome <= {{ outcome("positive") }} then cast(copies as double) else 0 end as size,
        case when outcome = {{ outcome("positive") }} then cast(copies as double) else 0 end as positives
    from {{ ref("scored_rows") }}
)

select
    {{ "slice," if roles.slice_by }}
    fate,
    score,
    count(*) as row_count,
    {{ "sum(size)" if roles.count else "cast(count(*) as double)" }} as size,
    sum(positives) as positives
from used
group by {{ "slice," if roles.slice_by }} fate, score
