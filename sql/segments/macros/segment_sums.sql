{# What a test needs of a set of voters. `tested` counts those with something expected of them. #}
{% set moments = ["tested", "selected", "expected", "squares", "products", "expected_squares"] %}

{% macro sums_of(names) -%}
    {% for name in names %}
    sum({{ name }}) as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
{%- endmacro %}

{# A voter's step or bin on the trait whose number is in `trait`. #}
{% macro on_trait(trait, column, traits) -%}
    case {{ trait }}
        {% for _ in traits %}
        when {{ loop.index0 }} then {{ column }}_{{ loop.index0 }}
        {% endfor %}
        else 0
    end
{%- endmacro %}

{# Whether a voter's steps meet a segment's limits, leaving aside the trait numbered `but`. #}
{% macro is_inside(segment, traits, but=none) -%}
    (
        {% for _ in traits %}
        {% set low, high = segment ~ ".low_" ~ loop.index0, segment ~ ".high_" ~ loop.index0 %}
        {{ "and " if not loop.first }}({{ low }} is null or step_{{ loop.index0 }} between {{ low }} and {{ high }}
            {{- " or " ~ but ~ " = " ~ loop.index0 if but }})
        {% endfor %}
    )
{%- endmacro %}

{# How far voters scatter around their group's ratio, as a multiple of Poisson's variance. #}
{% macro dispersion(side="") -%}
    {% set slope = ratio(side ~ "selected", side ~ "expected") %}
    coalesce({{ ratio(
        side ~ "squares - " ~ slope ~ " * (2 * " ~ side ~ "products - " ~ slope ~ " * " ~ side ~ "expected_squares)",
        side ~ "selected * (1 - 1 / " ~ side ~ "tested)"
    ) }}, 0)
{%- endmacro %}

{# A step that sets each group of `groups` against the rest of its label's voters, if both sides are large enough.
   `deviance` is the likelihood-ratio statistic, and `fit` is that in units of the voters' own scatter. #}
{% macro against_rest(groups, wholes, min_voters) -%}
    select *, deviance / whole_dispersion as fit
    from (
        select
            *,
            selected * rest_expected > rest_selected * expected as is_above,
            2 * (
                {{ divergence("selected", "(expected * whole_ratio)") }}
                + {{ divergence("rest_selected", "(rest_expected * whole_ratio)") }}
            ) as deviance
        from (
            select
                own.*,
                {% for name in moments %}
                greatest(wholes.{{ name }} - own.{{ name }}, 0) as rest_{{ name }},
                {% endfor %}
                wholes.whole_ratio,
                wholes.whole_dispersion
            from {{ groups }} as own
            inner join {{ wholes }} as wholes on own.label = wholes.label
            where least(own.tested, wholes.tested - own.tested) >= {{ min_voters }}
        ) as sides
    ) as compared
{%- endmacro %}

{# Selections over those expected, against the same for the rest. Infinite if the rest select nothing. #}
{% macro segment_effect() -%}
    coalesce({{ ratio("selected * rest_expected", "rest_selected * expected") }}, cast('inf' as double))
{%- endmacro %}

{# An effect's size in either direction, from 1 up. #}
{% macro either_way(effect) -%}
    case when {{ effect }} = 0 then cast('inf' as double) else greatest({{ effect }}, 1 / {{ effect }}) end
{%- endmacro %}
