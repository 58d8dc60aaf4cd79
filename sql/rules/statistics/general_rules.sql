-- One row per rule: the best confidence of a rule with part of its antecedent, or -1. Each length hands its best on
-- to the next, so a rule looks only at the antecedents that are one item shorter.
{{ config(materialized="table") }}
with best_2 as (
    select
        antecedent_key,
        consequent_number,
        confidence,
        cast(-1 as double) as general_confidence
    from {{ ref("rule_counts") }}
    where length = 2
){{ "," if deepest > 2 }}
{% for length in range(3, deepest + 1) %}
    best_{{ length }} as (
        select
            rules.antecedent_key,
            rules.consequent_number,
            rules.confidence,
            max(greatest(shorter.confidence, shorter.general_confidence)) as general_confidence
        from (
            select
                counts.antecedent_key,
                counts.consequent_number,
                counts.confidence,
                members.others_key as shorter_key
            from {{ ref("rule_counts") }} as counts
            inner join {{ ref("members") }} as members on counts.antecedent_key = members.itemset_key
            where counts.length = {{ length }}
        ) as rules
        inner join best_{{ length - 1 }} as shorter
            on rules.shorter_key = shorter.antecedent_key and rules.consequent_number = shorter.consequent_number
        group by rules.antecedent_key, rules.consequent_number, rules.confidence
    ){{ "," if not loop.last }}
{% endfor %}

{% for length in range(2, [deepest, 2] | max + 1) %}
    select
        antecedent_key,
        consequent_number,
        general_confidence
    from best_{{ length }}
    {{ "union all" if not loop.last }}
{% endfor %}
