-- One row per rule with enough support: the baskets that hold its antecedent, its consequent, and both.
{{ config(materialized="table") }}
with antecedents as (
    select
        itemset,
        count,
        string_agg(label, {{ separator() }} order by label) as labels
    from {{ ref("members") }}
    group by itemset, count
)

select
    members.slice,
    members.baskets,
    members.length,
    antecedents.itemset as antecedent_key,
    antecedents.labels as antecedent_labels,
    antecedents.count as antecedent_count,
    members.item_number as consequent_number,
    members.label as consequent,
    members.item_count as consequent_count,
    members.count,
    {{ ratio("members.count", "antecedents.count") }} as confidence
from {{ ref("members") }} as members
inner join antecedents on {{ without_item("members.itemset", "members.item_number") }} = antecedents.itemset
{% if target_items or roles.consequent %}
    where members.{{ "is_target" if target_items else "is_consequent" }}
{% endif %}
