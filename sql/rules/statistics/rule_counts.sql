-- One row per rule with enough support: the baskets that hold its antecedent, its consequent, and both.
{{ config(materialized="ephemeral") }}
with by_place as (
    {% for length in range(2, deepest + 1) %}
        {% set places = (range(1, length + 1) | list)[-most_consequents:] %}
        select
            subsets.count,
            {{ itemset_key(at_place("antecedent", places), length - 1) }} as antecedent_key,
            {{ at_place("antecedent_count", places) }} as antecedent_count,
            {{ at_place("consequent", places) }} as consequent_number,
            {{ at_place("general", places) }} as general_confidence
        from {{ ref("subsets_" ~ length) }} as subsets
        cross join (values ({{ places | join("), (") }})) as places (place)
        {{ "union all" if not loop.last }}
    {% endfor %}
)

select
    singles.slice,
    singles.baskets,
    by_place.antecedent_key,
    by_place.antecedent_count,
    by_place.consequent_number,
    singles.count as consequent_count,
    by_place.count,
    {{ ratio("by_place.count", "by_place.antecedent_count") }} <= by_place.general_confidence as redundant
from by_place
inner join {{ ref("itemsets_1") }} as singles on by_place.consequent_number = singles.item_number
{% if target_items or roles.consequent %}
    where singles.{{ "targets = 1" if target_items else "is_consequent" }}
{% endif %}
