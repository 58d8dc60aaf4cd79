-- One row per row of the source, the highest scores first. Where few scores are tied, grouping them would cost more
-- than it saves.
{{ config(materialized="ephemeral") }}
with used as (
    select
        score,
        {{ outcome_columns(1) }}
    from {{ ref("sorted_scores") }}
)

select
    fate,
    score,
    1 as row_count,
    size,
    positives
from used
