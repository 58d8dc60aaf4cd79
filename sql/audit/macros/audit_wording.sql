{# The few sentences of an audit. Each has a fixed frame, and reads the columns of the cell that it is about. #}

{% macro in_slice(roles, words) -%}
    {{ "' in ' || " ~ with_column(literal(words.slice), "slice") if roles.slice_by else "''" }}
{%- endmacro %}

{# Such as "1.20 to 4.3". The ends of the scale stand for no limit. #}
{% macro shown_limits() -%}
    case
        when effect_ci_low <= 0.010001e0 and effect_ci_high >= 99.999e0 then 'any size'
        when effect_ci_low <= 0.010001e0 then {{ times("effect_ci_high") }} || ' or less'
        when effect_ci_high >= 99.999e0 then {{ times("effect_ci_low") }} || ' or more'
        else {{ times("effect_ci_low") }} || ' to ' || {{ times("effect_ci_high") }}
    end
{%- endmacro %}

{% macro rates_clause(words, subject, rate, other, other_rate) -%}
    {{ literal(words.measure ~ " is ") }} || {{ rate }} || ' for ' || {{ subject }}
    || coalesce(', against ' || {{ other_rate }} || ' for ' || {{ other }}, '')
{%- endmacro %}

{# `other` is SQL for what the ratio is to, or NULL where that has been said. #}
{% macro effect_sentence(words, other, chance, limits) -%}
    {{ literal("The like-for-like ratio" if words.is_adjusted else "The ratio") }} || coalesce(' to ' || {{ other }}, '')
    || {{ literal(", within the same " ~ words.within ~ ", is " if words.within else " is ") }}
    || {{ times("effect") }} || ' (interval: ' || {{ limits }} || '), which is ' || {{ chance }} || '.'
{%- endmacro %}

{% macro small_sentence() -%}
    case
        when significant and not {{ is_finding("verdict") }}
            then ' It is real, but under the {{ "%g" % tier_floors.partially_detected }} times that make a finding.'
        else ''
    end
{%- endmacro %}

{# NULL unless the outcome is the usual one. An effect is then of the rarer one, turned over. #}
{% macro opposite_sentence(roles, rate) -%}
    {% if roles.amount -%}
    cast(null as varchar)
    {%- else -%}
    case
        when expected_rate > 0.5e0 + 1e-9
            then
                'The ratio is of the rarer, opposite outcome: ' || {{ percent("greatest(1 - expected_rate, 0)") }}
                || ' expected, ' || {{ percent("greatest(1 - " ~ rate ~ ", 0)") }} || ' seen.'
    end
    {%- endif %}
{%- endmacro %}

{% macro total_sentence(roles) -%}
    'The gap comes to about ' || {{ grouped("cast(floor(abs(extra) + 0.500001e0) as bigint)") }}
    {% set are_points = roles.amount and roles.amount.name == "points" -%}
    || case when extra > 0 then ' more' else '{{ " less" if roles.amount and not are_points else " fewer" }}' end
    || '{{ " points" if are_points }} in all.'
{%- endmacro %}

{% macro few_compared_sentence(words, judges) -%}
    'Only ' || {{ percent("compared_share") }}
    || {{ literal(" of the " ~ ("judge" if judges else "block") ~ "'s data has a counterpart within the same "
        ~ words.within ~ ", and only that is compared.") }}
{%- endmacro %}
