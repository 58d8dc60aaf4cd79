{# Half a count is added to each outcome, so that a rate of 0 or 1 has log odds too. #}
{% macro log_odds(selected, exposed) -%}
    ln(({{ selected }} + 0.5e0) / ({{ exposed }} - {{ selected }} + 0.5e0))
{%- endmacro %}

{% macro log_odds_of_rate(rate, size) -%}
    {{ log_odds(rate ~ " * " ~ size, size) }}
{%- endmacro %}

{# The rate whose odds are `times` those of `rate`. #}
{% macro with_odds(rate, times) -%}
    ({{ rate }} * {{ times }} / (1 - {{ rate }} + {{ rate }} * {{ times }}))
{%- endmacro %}

{# A rate against its expectation, as a ratio from 1 to 100, for whichever outcome is expected to be the rarer.
   `one_count` is the rate of a single vote. No less is divided by, so one vote is never a finding. #}
{% macro strength(rate, expected, one_count) -%}
    least(100, greatest(
        1,
        case
            when {{ expected }} <= 0.5e0 + 1e-9
                then greatest({{ rate }}, {{ expected }}) / greatest(least({{ rate }}, {{ expected }}), {{ one_count }})
            else 1
        end,
        case
            when {{ expected }} >= 0.5e0 - 1e-9
                then (1 - least({{ rate }}, {{ expected }})) / greatest(1 - greatest({{ rate }}, {{ expected }}), {{ one_count }})
            else 1
        end
    ))
{%- endmacro %}

{# Whether fewer than five votes are expected to have the rarer outcome. #}
{% macro is_thin(expected, one_count) -%}
    least({{ expected }}, 1 - {{ expected }}) < 5 * {{ one_count }} * (1 - 1e-9)
{%- endmacro %}
