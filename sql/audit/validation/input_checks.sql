-- One row per fact about the input. Any error here leaves every result empty.
{{ config(materialized="table") }}
{% for model in ["row_checks", "blockless_checks", "block_checks", "label_checks"] %}
    select
        name,
        severity,
        count,
        message
    from {{ ref(model) }}
    {{ "union all" if not loop.last }}
{% endfor %}
{{ with_totals_checks(ref, tally, settings) }}
{{ source_notes(notes) }}
{{ source_checks([sources.votes, sources.voters, sources.items, sources.targets]) }}
