{# A row's slice, and its labels or those of them that `keys` numbers, as one text. #}
{% macro tally_key(tally, keys=none) -%}
    {% set numbers = range(tally.keys | length) if keys is none else keys -%}
    concat_ws({{ separator() }}, blocklift_slice{% for number in numbers %}, blocklift_key_{{ number }}{% endfor %})
{%- endmacro %}

{# Amounts with cents don't add up to the last bit. #}
{% macro is_equal(left, right) -%}
    abs({{ left }} - {{ right }}) <= 1e-12 * {{ left }}
{%- endmacro %}

{% macro lacks_any(ids) -%}
    {% for id in ids %}{{ id.sql }} is null or {% endfor %}false
{%- endmacro %}
