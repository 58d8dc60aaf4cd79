-- One row per row of a log of selections. It stands in for `votes`, and leaves repeats to a faster count.
{{ config(materialized="ephemeral") }}
select
    *,
    row_fate as fate
from {{ ref("vote_rows") }}
