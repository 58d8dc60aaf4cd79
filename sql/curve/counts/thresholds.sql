-- One row per distinct score: the cases and positives at it, and at it or above. Empty if the input has an error.
{{ config(materialized="table") }}
select
    {{ "slice," if roles.slice_by }}
    score,
    size,
    positives,
    {% for name in arm_counts if roles.treatment %}
        {{ name }},
        sum({{ name }}) over running as {{ name }}_so_far,
    {% endfor %}
    sum(size) over running as reached,
    sum(positives) over running as captured
from {{ ref("score_totals") }}
where fate = 0 and size > 0 and {{ has_no_error(ref("score_checks")) }}
window running as ({{ "partition by slice" if roles.slice_by }} order by score desc rows unbounded preceding)
