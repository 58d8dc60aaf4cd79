-- One row per fact about the input that is known before the search.
{{ config(materialized="table") }}
select name, severity, count, message from {{ ref("row_checks") }}
{% if roles.voter_pool or sources.voters or lookups %}
    union all
    select name, severity, count, message from {{ ref("block_checks") }}
{% endif %}
{{ source_notes(notes) }}
{{ source_checks([sources.votes, sources.voters, sources.items]) }}
