-- `verdicts`, with only the columns of `judgements`. The models of a summary may read no others.
{{ config(materialized="ephemeral") }}
select * from {{ ref("judgements") }}
