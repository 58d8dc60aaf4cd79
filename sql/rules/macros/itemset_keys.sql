{# What became of a row of baskets. #}
{% set basket_fates = [
    "used", "filtered", "unreadable_count", "missing_basket", "missing_value", "missing_count", "totals"
] %}

{% macro basket_fate(name) -%}
    {{ code(basket_fates, name) }}
{%- endmacro %}

{# As a quotient, because 0.07 * 100 is above 7 while 7 / 100 is 0.07. #}
{% macro is_frequent(count, baskets, settings) -%}
    {{ count }} > 0 and {{ ratio(count, baskets) }} >= {{ literal(settings.min_support) }}
{%- endmacro %}

{# An itemset's key lists its item numbers in order, as ',3,17,42,'. #}
{% macro without_item(key, item_number) -%}
    replace({{ key }}, ',' || cast({{ item_number }} as varchar) || ',', ',')
{%- endmacro %}

{# Whether a cell names no item: it is missing, or a list of nothing. #}
{% macro is_empty_cell(cell, list_separator) -%}
    {% set text = list_text(cell, list_separator) -%}
    {{ clean_text("replace(" ~ text ~ ", " ~ separator() ~ ", '')") }} is null
{%- endmacro %}
