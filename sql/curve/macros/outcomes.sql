{# What became of a scored row. A used row's outcome is its label, so that one small integer says both. #}
{% set outcomes = [
    "negative", "positive", "filtered", "unreadable_count", "unreadable_score", "unreadable_label",
    "missing_score", "missing_label", "missing_count", "totals"
] %}
{% set treatment_outcomes = ["unreadable_treatment", "missing_treatment"] %}

{% macro outcome(name) -%}
    {{ code(outcomes + treatment_outcomes, name) }}
{%- endmacro %}

{# Like as_flag, for labels of which one is named positive. It matches in any letter case, and as a number or flag. #}
{% macro as_named_flag(role, positive) -%}
    {% set named = {"sql": "cast(" ~ literal(positive | string) ~ " as varchar)", "type": "text", "thousands_mark": "",
        "decimal_comma": false} -%}
    case
        when lower({{ as_text(role) }}) = lower({{ as_text(named) }}) then 1
        when {{ is_missing(role) }} then null
        {% if role.type not in ("temporal", "list") %}
        when {{ as_number(role) }} = {{ as_number(named) }} then 1
        when {{ as_flag(role) }} = nullif({{ as_flag(named) }}, -1) then 1
        {% endif %}
        else 0
    end
{%- endmacro %}

{# From a row's outcome: its fate, which is 0 if it is used, and the cases and positives that it stands for. #}
{% macro outcome_columns(copies) -%}
    case when outcome > {{ outcome("positive") }} then outcome else 0 end as fate,
    case when outcome <= {{ outcome("positive") }} then cast({{ copies }} as double) else 0 end as size,
    case when outcome = {{ outcome("positive") }} then cast({{ copies }} as double) else 0 end as positives
{%- endmacro %}
