-- One row per rule whose q-value may be below 1. Every candidate counts as a test, because support and confidence
-- both choose rules by their outcome.
-- That needs p_value * candidates to be below some rule's rank, and no rank passes the number of rules in question.
-- Each step narrows those, so that few need sorting.
with possible as (
    select
        tests.slice,
        tests.antecedent_key,
        tests.consequent_number,
        tests.p_value,
        family.candidates,
        count(*) over (partition by tests.slice) as most_rules
    from {{ ref("rule_tests") }} as tests
    inner join {{ ref("candidate_rules") }} as family on tests.slice = family.slice
    where tests.p_value * family.candidates < family.most_rules
),

promising as (
    select *
    from possible
    where p_value * candidates < most_rules
)

{{ q_value_step("promising", "slice", tests="candidates") }}
