-- One row per slice: how many rules could have had enough support. A candidate is a frequent itemset that is short
-- enough to be an antecedent, and a frequent item that may follow it.
{{ config(materialized="table") }}
{% set is_antecedent = "length < " ~ longest ~ " and not is_consequent" %}
{% set may_follow = "and targets = 1" if target_items else "and is_consequent" if roles.consequent else "" %}
with sides as (
    select
        slice,
        count(case when {{ is_antecedent }} then 1 end) as antecedents,
        -- In a basket any item may be the consequent, except those of the antecedent itself.
        {{ 0 if roles.consequent else total_where("targets" if target_items else "length", is_antecedent) }} as repeats,
        {{ total_where("length", "length > 1") }} as most_rules,
        count(case when length = 1 {{ may_follow }} then 1 end) as consequents
    from {{ ref("itemsets") }}
    group by slice
)

select
    slice,
    most_rules,
    cast(antecedents as double) * consequents - repeats as candidates
from sides
