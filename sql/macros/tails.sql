{# Coefficients run from the constant term up. #}
{% macro polynomial(x, coefficients) -%}
    ({{ literal(coefficients[0]) }}
    {%- if coefficients[1:] %} + {{ x }} * {{ polynomial(x, coefficients[1:]) }}{% endif %})
{%- endmacro %}

{# exp(-x). PostgreSQL raises on underflow, so it stops near 1e-261. #}
{% macro decay(x) -%}
    exp(-case when {{ x }} > 600 then 600 else {{ x }} end)
{%- endmacro %}

{# P(|Z| > z) for z >= 0: a rational fit to the scaled tail, with relative error under 4e-6. #}
{% macro normal_tail(z) -%}
    ({{ decay(z ~ " * " ~ z ~ " / 2") }}
    * {{ polynomial(z, [1.0, 0.7779593, 0.271815265, 0.042415148]) }}
    / {{ polynomial(z, [1.0, 1.575771001, 1.029616421, 0.340614884, 0.053160277]) }})
{%- endmacro %}

{# The z with P(|Z| < z) = level, to double precision (Wichura 1988, AS 241). #}
{% macro normal_quantile(level) -%}
    {% set central = "(0.180625e0 - " ~ level ~ " * " ~ level ~ " / 4)" -%}
    {% set outer = "(sqrt(-ln((1 - " ~ level ~ ") / 2)) - 1.6e0)" -%}
    cast(case
        when {{ level }} <= 0.85e0 then {{ level }} / 2 * {{ polynomial(central, [
            3.387132872796366608, 133.14166789178437745, 1971.5909503065514427, 13731.693765509461125,
            45921.953931549871457, 67265.770927008700853, 33430.575583588128105, 2509.0809287301226727
        ]) }} / {{ polynomial(central, [
            1.0, 42.313330701600911252, 687.1870074920579083, 5394.1960214247511077,
            21213.794301586595867, 39307.89580009271061, 28729.085735721942674, 5226.495278852854561
        ]) }}
        else {{ polynomial(outer, [
            1.42343711074968357734, 4.6303378461565452959, 5.7694972214606914055, 3.64784832476320460504,
            1.27045825245236838258, 0.24178072517745061177, 0.0227238449892691845833, 7.7454501427834140764e-4
        ]) }} / {{ polynomial(outer, [
            1.0, 2.05319162663775882187, 1.6763848301838038494, 0.68976733498510000455,
            0.14810397642748007459, 0.0151986665636164571966, 5.475938084995344946e-4, 1.05075007164441684324e-9
        ]) }}
    end as double)
{%- endmacro %}

{# The same for a level that is known already, as a number. #}
{% macro z_for(level) -%}
    cast({{ folded(normal_quantile(literal(level))) }} as double) /* z at {{ level }} */
{%- endmacro %}

{# Past a million degrees of freedom t is normal, and 1 + t*t/df would lose its digits. #}
{% macro bounded_degrees(degrees) -%}
    {{ clip(degrees, 1, 1000000) }}
{%- endmacro %}

{# 2 t f(t) / df, with f the t density: the first term of the tail's series. #}
{% macro t_leading_term(t, df) -%}
    ({{ decay(df ~ " / 2 * ln(1 + " ~ t ~ " * " ~ t ~ " / " ~ df ~ ")") }} * {{ t }} * ({{ df }} + 2) / ({{ df }} + 1)
    / sqrt(1.5707963267948966e0 * ({{ df }} + {{ t }} * {{ t }}) * sqrt({{ df }} * ({{ df }} + 5) + 6.5e0)))
{%- endmacro %}

{# A step that adds `name` = P(|T| > t) to `input`, within 0.03% for any real df >= 1. The tail is the first two
   terms of its series plus a tail at df + 4, where a transform of t to a normal deviate is already accurate. #}
{% macro t_tail_step(input, name, t, df) -%}
    select
        *,
        {{ t_leading_term(t, df) }} * (1 + {{ df }} / ({{ df }} + {{ t }} * {{ t }}) * ({{ df }} + 1) / ({{ df }} + 2))
        + {{ normal_tail(name ~ "_deviate") }} as {{ name }}
    from (
        select
            *,
            sqrt({{ name }}_square) * (1 + ({{ name }}_square + 3) / (48 * ({{ df }} + 3.5e0) * ({{ df }} + 3.5e0)))
                as {{ name }}_deviate
        from (
            select *, ({{ df }} + 3.5e0) * ln(1 + {{ t }} * {{ t }} / {{ df }}) as {{ name }}_square
            from {{ input }}
        ) as squared
    ) as transformed
{%- endmacro %}

{# Steps that end in `t_quantiles`: `input` plus `t`, with P(|T| < t) = level to within 0.05%.
   `z` is the normal quantile. Two Newton steps on the log scale refine a first guess. #}
{% macro t_quantile_steps(input, level, z, df) -%}
    t_guess_0 as (
        select *, sqrt({{ df }} * (exp({{ z }} * {{ z }} / ({{ df }} - 0.5e0)) - 1)) as t_0 from {{ input }}
    ),
    {% for step, result, column in [(0, "t_guess_1", "t_1"), (1, "t_quantiles", "t")] %}
    t_tail_{{ step }} as ({{ t_tail_step("t_guess_" ~ step, "tail_" ~ step, "t_" ~ step, df) }}),
    {{ result }} as (
        select
            *,
            t_{{ step }} * exp(
                ln(tail_{{ step }} / (1 - {{ level }})) * tail_{{ step }} / {{ df }} / {{ t_leading_term("t_" ~ step, df) }}
            ) as {{ column }}
        from t_tail_{{ step }}
    ){{ "," if not loop.last }}
    {% endfor %}
{%- endmacro %}
