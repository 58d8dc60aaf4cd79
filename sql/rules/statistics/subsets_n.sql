-- One row per frequent itemset of {{ n }} items, beside the itemsets that lack one of them. Empty if the input has an
-- error. The columns that end in 2 describe the rule from the other items to the second, and so on:
--   general_2  the best confidence of a rule with part of that antecedent, or -1;
--   best_2     the same, counting the rule itself. Longer rules read it, and so look no further back.
{{ config(materialized="table") }}
{% set places = (range(1, n + 1) | list)[-most_consequents:] %}
{% if n == 1 %}
    select
        itemsets.itemset_number,
        itemsets.prefix_number,
        itemsets.item_number,
        itemsets.count,
        items.label as labels,
        items.label as first_label,
        1 as first_place,
        0 as antecedent_1,
        itemsets.item_number as consequent_1,
        cast(-1 as double) as best_1
    from {{ ref("itemsets_1") }} as itemsets
    inner join {{ ref("items") }} as items on itemsets.item_number = items.item_number
    where {{ has_no_error(ref("basket_checks")) }}
{% else %}
    {% set shorter = ref("subsets_" ~ (n - 1)) %}
    with linked as (
        select
            itemsets.itemset_number,
            itemsets.prefix_number,
            itemsets.item_number,
            itemsets.count,
            {% for place in places %}
                {{ "itemsets.item_number" if place == n else "without_" ~ n ~ ".consequent_" ~ place }}
                    as consequent_{{ place }},
                without_{{ place }}.count as antecedent_count_{{ place }},
                greatest(
                    {% for other in range(1, n + 1) if other != place %}
                        without_{{ other }}.best_{{ place if place < other else place - 1 }},
                    {% endfor %}
                    -1
                ) as general_{{ place }},
            {% endfor %}
            {% if n < deepest %}
                -- Labels are listed in order: the first, and then those of the itemset that lacks it.
                least(items.label, without_{{ n }}.first_label) as first_label,
                case when items.label < without_{{ n }}.first_label then {{ n }} else without_{{ n }}.first_place end
                    as first_place,
                case
                    when items.label < without_{{ n }}.first_label then without_{{ n }}.labels
                    {% for place in range(1, n) %}
                        when without_{{ n }}.first_place = {{ place }} then without_{{ place }}.labels
                    {% endfor %}
                end as later_labels,
            {% endif %}
            {% for place in range(1, n + 1) %}
                without_{{ place }}.itemset_number as antecedent_{{ place }}{{ "," if not loop.last }}
            {% endfor %}
        from {{ ref("itemsets_" ~ n) }} as itemsets
        {% if n < deepest %}
            inner join {{ ref("items") }} as items on itemsets.item_number = items.item_number
        {% endif %}
        inner join {{ shorter }} as without_{{ n }} on itemsets.prefix_number = without_{{ n }}.itemset_number
        -- Each of these has a match. As left joins, no engine can pair them with each other first.
        {% for place in range(1, n) %}
            left join {{ shorter }} as without_{{ place }}
                on
                    without_{{ n }}.antecedent_{{ place }} = without_{{ place }}.prefix_number
                    and itemsets.item_number = without_{{ place }}.item_number
        {% endfor %}
    )

    select
        {% if n < deepest %}
            first_label || {{ separator() }} || later_labels as labels,
            {% for place in places %}
                greatest({{ ratio("count", "antecedent_count_" ~ place) }}, general_{{ place }}) as best_{{ place }},
            {% endfor %}
        {% endif %}
        linked.*
    from linked
{% endif %}
