{# Steps that end in `<name>_limits`: `input` plus `<name>_low` and `<name>_high`, the limits of the lift of `hits`
   in `size` independent rows, out of `all_hits` in `all_size`. `z` is the normal quantile.
   `<name>_rate` and `<name>_rest_rate` come along. Counts may be fractional, so rates are kept inside 0 to 1. #}
{% macro lift_limit_steps(input, name, hits, size, all_hits, all_size) -%}
    {% set p1, p0, rest = name ~ "_rate", name ~ "_rest_rate", "nullif(" ~ all_size ~ " - " ~ size ~ ", 0)" -%}
    {% set share = ratio(size, all_size) -%}
    {{ name }}_rates as (
        select
            *,
            {{ clip(ratio(hits, size), 0, 1) }} as {{ p1 }},
            case
                when {{ size }} < {{ all_size }} then {{ clip(ratio(all_hits ~ " - " ~ hits, rest), 0, 1) }}
            end as {{ p0 }}
        from {{ input }}
    ),
    {{ name }}_rate_limits as (
        select
            *,
            {{ wilson_low(p1, size, "z") }} as {{ p1 }}_low,
            {{ wilson_high(p1, size, "z") }} as {{ p1 }}_high,
            {{ wilson_low(p0, rest, "z") }} as {{ p0 }}_low,
            {{ wilson_high(p0, rest, "z") }} as {{ p0 }}_high
        from {{ name }}_rates
    ),
    {{ name }}_ratio_limits as (
        select
            *,
            {{ ratio_low(p1, p1 ~ "_low", p0, p0 ~ "_high") }} as {{ name }}_ratio_low,
            {{ ratio_low(p0, p0 ~ "_low", p1, p1 ~ "_high") }} as {{ name }}_inverse_low
        from {{ name }}_rate_limits
    ),
    {{ name }}_limits as (
        select
            *,
            {% for end, limit in [
                ("low", lift_low(name ~ "_ratio_low", share)), ("high", lift_high(name ~ "_inverse_low", share))
            ] %}
            case when {{ all_hits }} = 0 then null when {{ p0 }} is null then 1 else {{ limit }} end
                as {{ name }}_{{ end }}{{ "," if not loop.last }}
            {% endfor %}
        from {{ name }}_ratio_limits
    )
{%- endmacro %}
