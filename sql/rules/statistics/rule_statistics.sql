-- One row per rule with enough support and confidence. Every candidate counts as a test, because support and
-- confidence both choose rules by their outcome.
{{ config(materialized="table") }}
with tables as (
    select
        counts.*,
        family.candidates,
        family.most_rules,
        counts.confidence <= general.general_confidence as redundant,
        counts.antecedent_count - counts.count as b,
        counts.consequent_count - counts.count as c,
        counts.baskets - counts.antecedent_count - counts.consequent_count + counts.count as d,
        {{ ratio("counts.consequent_count", "counts.baskets") }} as base_rate,
        {{ z_for(settings.confidence_level) }} as z
    from {{ ref("rule_counts") }} as counts
    inner join {{ ref("general_rules") }} as general
        on counts.antecedent_key = general.antecedent_key and counts.consequent_number = general.consequent_number
    inner join {{ ref("candidate_rules") }} as family on counts.slice = family.slice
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
        {{ zero_cell_patch("count", "b", "c", "d") }} as patch,
        {{ lift("count", "antecedent_count", "consequent_count", "baskets") }} as lift,
        -- The delta method on ln(lift), with both sides' counts random, so a rule and its reverse share an interval.
        z * sqrt(abs(
            {{ ratio("1 - confidence", "count") }} + {{ ratio("2 * confidence - 1", "consequent_count") }}
            - {{ ratio(1, "baskets") }}
        )) as log_margin,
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
),

p_values as (
    select
        *,
        case when patch is null then null when tail > 1 then 1 when tail < 1e-250 then 0 else tail end as p_value
    from tails
),

-- No rank passes most_rules, so any other rule has a q-value of 1 and needs no sorting.
promising as (
    select
        slice,
        antecedent_key,
        consequent_number,
        candidates,
        p_value
    from p_values
    where p_value * candidates < most_rules
),

ranked as (
    {{ q_value_step("promising", "slice", tests="candidates") }}
),

q_values as (
    select
        p_values.*,
        case when p_values.p_value is not null then coalesce(ranked.q_value, 1) end as q_value
    from p_values
    left join ranked
        on p_values.antecedent_key = ranked.antecedent_key and p_values.consequent_number = ranked.consequent_number
)

select
    slice,
    antecedent_labels,
    consequent,
    count,
    {{ ratio("count", "baskets") }} as support,
    confidence,
    lift,
    lift / exp(log_margin) as lift_low,
    lift * exp(log_margin) as lift_high,
    {{ ratio("count", "baskets") }} - {{ ratio("antecedent_count", "baskets") }} * base_rate as leverage,
    {{ ratio("1 - base_rate", "1 - confidence") }} as conviction,
    {{ odds_ratio("count", "b", "c", "d", "patch") }} as odds_ratio,
    p_value,
    q_value,
    redundant,
    -- The test is a large-sample one, so a handful of baskets is never taken as evidence.
    coalesce(q_value > 0.05e0 or (lift > 1 and count < 5), true) as could_be_chance
from q_values
where confidence >= {{ literal(settings.min_confidence) }}
