-- One row per rule with enough support: the baskets that hold its antecedent, its consequent, and both.
{{ config(materialized="table") }}
with antecedents as (
    select
        itemset_key,
        count,
        string_agg(label, {{ separator() }} order by label) as labels
    from {{ ref("members") }}
    group by itemset_key, count
)

select
    members.slice,
    members.baskets,
    members.length,
    antecedents.itemset_key as antecedent_key,
    antecedents.labels as antecedent_labels,
    antecedents.count as antecedent_count,
    members.item_number as consequent_number,
    members.label as consequent,
    members.item_count as consequent_count,
    members.count,
    {{ ratio("members.count", "antecedents.count") }} as confidence
from {{ ref("members") }} as members
inner join antecedents on members.others_key = antecedents.itemset_key
{% if target_items or roles.consequent %}
    where members.{{ "is_target" if target_items else "is_consequent" }}
{% endif %}
