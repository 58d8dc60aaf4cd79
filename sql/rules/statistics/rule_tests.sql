-- One row per rule with enough support: its counts, and the p-value of their independence.
{{ config(materialized="table") }}
with tables as (
    select
        *,
        {{ ratio("consequent_count", "baskets") }} as base_rate
    from {{ ref("rule_counts") }}
),

-- Yates's correction moves the count half a basket towards independence. Without it, two rare items that meet twice
-- by chance pass for a rule.
corrected as (
    select
        *,
        count - greatest(-0.5e0, least(0.5e0, count - antecedent_count * base_rate)) as corrected_count
    from tables
),

corrected_rates as (
    select
        *,
        {{ ratio("corrected_count", "antecedent_count") }} as rate_with,
        {{ ratio("consequent_count - corrected_count", "baskets - antecedent_count") }} as rate_without
    from corrected
),

deviates as (
    select
        *,
        sqrt(abs(
            {{ deviance("rate_with", "base_rate", "antecedent_count") }}
            + {{ deviance("rate_without", "base_rate", "(baskets - antecedent_count)") }}
        )) as root_g
    from corrected_rates
),

tails as (
    select
        *,
        {{ normal_tail("root_g") }} as tail
    from deviates
)

select
    slice,
    baskets,
    antecedent_key,
    antecedent_count,
    consequent_number,
    consequent_count,
    count,
    redundant,
    case
        -- A side that every basket holds leaves nothing to compare.
        when antecedent_count = baskets or consequent_count = baskets then null
        when tail > 1 then 1
        when tail < 1e-250 then 0
        else tail
    end as p_value
from tails
