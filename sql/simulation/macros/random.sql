{# Random numbers as functions of their keys, so that neither threads nor row order can change them.
   The outer hash mixes what DuckDB's combined hash leaves linear. #}
{% macro random_bits(seed, stream, keys) -%}
    hash(hash(cast({{ seed }} as bigint), '{{ stream }}'{% for key in keys %}, cast({{ key }} as bigint){% endfor %}))
{%- endmacro %}

{# Strictly between 0 and 1. #}
{% macro uniform(seed, stream, keys) -%}
    ((cast({{ random_bits(seed, stream, keys) }} >> 12 as double) + 0.5e0) / 4503599627370496e0)
{%- endmacro %}

{# Box and Muller's transform. #}
{% macro normal(seed, stream, keys) -%}
    (sqrt(-2 * ln({{ uniform(seed, stream ~ " radius", keys) }}))
    * cos(2 * pi() * {{ uniform(seed, stream ~ " angle", keys) }}))
{%- endmacro %}

{# A list of where each of `names` stands among `all_names`, from 1. A number can key a random draw. #}
{% macro places_in(all_names, names) -%}
    cast([{% for name in names %}{{ all_names.index(name) + 1 }}, {% endfor %}] as bigint[])
{%- endmacro %}
