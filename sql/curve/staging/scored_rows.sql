-- One row per row of the source: its score, and its label or the reason why it can't be used.
{{ config(materialized="ephemeral") }}
with cells as (
    select
        {{ as_key(roles.slice_by) }} as slice,
        cast({{ as_number(roles.score) }} as double) as score,
        {{ is_missing(roles.score) }} as lacks_score,
        {{ as_flag(roles.label) if settings.positive is none else as_named_flag(roles.label, settings.positive) }}
            as flag,
        {{ as_count(roles.count) if roles.count else 1 }} as copies,
        {{ as_text(roles.score) }} as score_text,
        {{ as_text(roles.label) }} as label_text,
        {{ as_text(roles.count) if roles.count else "''" }} as count_text,
        {% if roles.treatment %}
            {{ as_flag(roles.treatment) }} as treatment_flag,
            {{ as_text(roles.treatment) }} as treatment_text,
        {% endif %}
        {{ "blocklift_is_total," if tally }}
        {{ is_kept(roles.where) }} as kept
    from {{ ref("marked_rows" if tally else "scores_source") }}
)

select
    *,
    case
        when not kept then {{ outcome("filtered") }}
        {% if tally %}
            when blocklift_is_total then {{ outcome("totals") }}
        {% endif %}
        when copies < 0 then {{ outcome("unreadable_count") }}
        when score is null and not lacks_score then {{ outcome("unreadable_score") }}
        when flag < 0 then {{ outcome("unreadable_label") }}
        {% if roles.treatment %}
            when treatment_flag < 0 then {{ outcome("unreadable_treatment") }}
            when treatment_flag is null then {{ outcome("missing_treatment") }}
        {% endif %}
        when score is null then {{ outcome("missing_score") }}
        when flag is null then {{ outcome("missing_label") }}
        when copies is null then {{ outcome("missing_count") }}
        else flag
    end as outcome
from cells
