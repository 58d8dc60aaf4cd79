-- One row per slice: its cases and positives, and how many rows met each fate.
{{ config(materialized="table") }}
with fates as (
    select
        {{ "slice," if roles.slice_by }}
        fate,
        sum(row_count) as row_count,
        sum(size) as size,
        {% for name in arm_counts if roles.treatment %}
            sum({{ name }}) as {{ name }},
        {% endfor %}
        sum(positives) as positives
    from {{ ref("score_totals") }}
    group by {{ "slice," if roles.slice_by }} fate
)

select
    {{ "slice" if roles.slice_by else "''" }} as slice,
    {% for name in outcomes[2:] + (treatment_outcomes if roles.treatment else []) %}
        {{ total_where("row_count", "fate = " ~ outcome(name)) }} as {{ name }},
    {% endfor %}
    {{ total("row_count") }} as rows_read,
    {{ total_where("row_count", "fate = 0") }} as used,
    coalesce(sum(case when fate = 0 then size end), 0) as all_size,
    {% for name in arm_counts if roles.treatment %}
        coalesce(sum({{ name }}), 0) as {{ name }},
    {% endfor %}
    coalesce(sum(positives), 0) as all_positives
from fates
{{ "group by slice" if roles.slice_by }}
