-- One row per distinct score, from rows that are stored in order. DuckDB streams a window that names no order, at a
-- fraction of the cost. The last row of a tie has the sums down to its score.
{{ config(materialized="table") }}
{% set so_far = "over (rows between unbounded preceding and current row)" %}
with running as (
    select
        score,
        sum(size) {{ so_far }} as reached, -- noqa: PRS
        sum(positives) {{ so_far }} as captured, -- noqa: PRS
        lead(score) over () as next_score
    from {{ ref("score_totals") }}
    where fate = 0 and size > 0
),

steps as (
    select
        score,
        reached,
        captured,
        reached - coalesce(lag(reached) over (), 0) as size,
        captured - coalesce(lag(captured) over (), 0) as positives
    from running
    where next_score is distinct from score
)

select *
from steps
where {{ has_no_error(ref("score_checks")) }}
