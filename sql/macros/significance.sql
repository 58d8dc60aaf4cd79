{# One side's part of the likelihood-ratio statistic G, for a rate observed over `size` trials. #}
{% macro deviance(rate, expected_rate, size) -%}
    2 * {{ size }} * (
        {{ divergence(rate, expected_rate) }} + {{ divergence("(1 - " ~ rate ~ ")", "(1 - " ~ expected_rate ~ ")") }}
    )
{%- endmacro %}

{# x ln(x / e) - (x - e). The linear parts sum to zero, and keeping them stops rounding from swamping a small G. #}
{% macro divergence(observed, expected) -%}
    {% set quotient = "(" ~ observed ~ " / " ~ expected ~ ")" -%}
    case
        when {{ observed }} > 0 and {{ expected }} > 0
            then {{ expected }} * ({{ quotient }} * ln({{ quotient }}) - ({{ quotient }} - 1))
        else {{ expected }}
    end
{%- endmacro %}

{# A step that adds Benjamini-Hochberg's `q_value` to `input`, within each `family`. A NULL p_value is no test.
   `tests` is the family's size, where `input` holds only part of it: the rest are taken to have a p-value of 1.
   `size_as` names a column for that size. #}
{% macro q_value_step(input, family, tests=none, size_as=none) -%}
    select
        *,
        min({{ "case when scaled_p_value > 1 then 1 else scaled_p_value end" if tests else "scaled_p_value" }}) over (
            partition by {{ family }} order by p_value desc nulls first
        ) as q_value
    from (
        select
            *,
            {{ _family_size(family) ~ " as " ~ size_as ~ "," if size_as }}
            p_value * {{ tests or _family_size(family) }}
            / nullif(count(p_value) over (partition by {{ family }} order by p_value nulls last), 0) as scaled_p_value
        from {{ input }}
    ) as scaled
{%- endmacro %}

{# The same with Bonferroni's correction, where one true finding must not make a false one likelier. #}
{% macro bonferroni_step(input, family, size_as=none) -%}
    select *, case when scaled_p_value > 1 then 1 else scaled_p_value end as q_value
    from (
        select
            *,
            {{ _family_size(family) ~ " as " ~ size_as ~ "," if size_as }}
            p_value * {{ _family_size(family) }} as scaled_p_value
        from {{ input }}
    ) as scaled
{%- endmacro %}

{% macro _family_size(family) -%}
    count(p_value) over (partition by {{ family }})
{%- endmacro %}
