{# A slate has this many items. Two that go together are a matter for `rules`. #}
{% set shortest_slate, longest_slate = 3, 30 %}
{# With fewer voters who select that many items, neither half could confirm anything. #}
{% set fewest_searched = 20 %}
{# A slate is drafted from two ballots and regrown twice in one half. If the other half confirms it, it is regrown
   twice more on everyone. These number the rounds of slates_n and slate_matches_n. #}
{% set tested_round, confirmed_round, final_round = 2, 3, 5 %}

{# A voter's half is the last bit of its number, so no step has to look it up. #}
{% macro half_of(voter_number) -%}
    ({{ voter_number }} % 2)
{%- endmacro %}

{# Seeded random bits. The outer hash mixes what DuckDB's combined hash leaves linear. #}
{% macro seeded_bits(seed, keys) -%}
    hash(hash({{ keys }}, cast({{ seed }} as bigint)))
{%- endmacro %}

{# An item's selection rate, kept off 0 and 1. #}
{% macro smoothed_rate(selected, exposed) -%}
    (({{ selected }} + 0.5e0) / ({{ exposed }} + 1))
{%- endmacro %}

{# The chance that a voter selects an item, from its activity and the item's pull, which is -ln(1 - rate). #}
{% macro chance_of(activity, pull) -%}
    (1 - exp(-{{ activity }} * {{ pull }}))
{%- endmacro %}

{% macro ln_choose(whole, part) -%}
    (lgamma({{ whole }} + 1) - lgamma({{ part }} + 1) - lgamma({{ whole }} - {{ part }} + 1))
{%- endmacro %}

{# Sums of doubles differ in their last digits with the order of rows, which must not change a ranking. #}
{% macro steady(score) -%}
    round({{ score }}, 6)
{%- endmacro %}
