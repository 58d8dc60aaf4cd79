-- One row per voter and description of that voter: from the voters source, or else from the votes.
{{ config(materialized="ephemeral" if sources.voters else "table") }}
{% if sources.voters %}
    select
        {{ as_id(roles.voters_key, forms.voter) }} as voter,
        {{ voter_cells(roles) }}
    from {{ ref("voters_source") }}
    {{ "where " ~ is_kept(roles.voter_where) if roles.voter_where }}
{% else %}
    select distinct
        voter,
        {{ numbered("block", roles.block) }}
        voter_pool
    from {{ ref(listed_by.get("voter", "votes")) }}
    -- In a log of selections, a row with no item is an empty ballot.
    where fate in ({{ fate("used") }}{{ ", " ~ fate("missing_item") if settings.selections_only }})
{% endif %}
