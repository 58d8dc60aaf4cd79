-- One row per distinct score, beside the totals of its slice.
{{ config(materialized="ephemeral") }}
select
    totals.slice,
    thresholds.score,
    thresholds.size,
    thresholds.positives,
    thresholds.reached,
    thresholds.captured,
    {% if roles.treatment %}
        {% for name in arm_counts %}
            thresholds.{{ name }},
            thresholds.{{ name }}_so_far,
        {% endfor %}
        {{ qini("thresholds.treated_so_far", "thresholds.treated_positives_so_far",
            "thresholds.controls_so_far", "thresholds.control_positives_so_far") }} as qini,
    {% endif %}
    totals.all_size,
    totals.all_positives,
    {{ ratio("thresholds.captured", "totals.all_positives") }} as tpr,
    {{ ratio("thresholds.captured", "thresholds.reached") }} as ppv,
    {{ ratio("thresholds.reached - thresholds.captured", "totals.all_size - totals.all_positives") }} as fpr
from {{ ref("thresholds") }} as thresholds
{% if roles.slice_by %}
    inner join {{ ref("slice_totals") }} as totals on thresholds.slice = totals.slice
{% else %}
    cross join {{ ref("slice_totals") }} as totals
{% endif %}
