-- `verdicts`, with only the columns that a summary reads.
{{ config(materialized="ephemeral") }}
select * from {{ ref("judgements") }}
