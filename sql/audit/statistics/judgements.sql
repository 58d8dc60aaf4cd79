-- One row per block and label: its main figures, its test, the verdict, and a code for what decided it.
{{ config(materialized="table") }}
with named_echoes as (
    select echoes.block_id, echoes.label_number, drivers.label as echo_of, drivers.kind as driver_kind
    from {{ ref("echoes") }} as echoes
    inner join {{ ref("label_numbers") }} as drivers on echoes.driver = drivers.label_number
),

-- Which untested cells had something to be compared on, and something to be contrasted with.
compared as (
    select block_id, label_number, count(*) as contrasts from {{ ref("contrasts_0") }}
    group by block_id, label_number
),

judged as (
    select
        block_id, label_number, sign, strength, effect, effect_ci_low, effect_ci_high, expected_rate, is_thin,
        p_value, q_value, comparisons, significant
    from {{ ref("discoveries") }}
),

cells as (
    select
        *,
        case
            when block = reference then 'reference'
            when p_value is null and coalesce(contrasts, 0) = 0 then 'no_comparison'
            when p_value is null and contrasts = 1 and label_number > 0 then 'no_other_items'
            {% if roles.item and not judges %}
                when label_number = 0 and is_apart then 'no_shared_items'
            {% endif %}
            when p_value is null then 'too_few_voters'
            when echo_of is not null then 'echo'
            when significant and {{ reaches("strength", "partially_detected") }} then 'finding'
            when significant then 'small_gap'
            when {{ reaches("strength", "inconclusive") }} and rests_on_items then 'particular_items'
            when is_thin then 'thin_data'
            when {{ reaches("strength", "inconclusive") }} then 'weak_evidence'
            else coalesce(explanation, 'no_gap')
        end as reason_code
    from {{ ref("estimates") }}
    inner join {{ ref("audit_blocks") }} using (block_id)
    inner join {{ ref("label_numbers") }} using (label_number)
    left join compared using (block_id, label_number)
    left join judged using (block_id, label_number)
    left join {{ ref("explanations") }} using (block_id, label_number)
    left join named_echoes using (block_id, label_number)
    {% if roles.item and not judges %}
        left join (select block_id, true as is_apart from {{ ref("blocks_apart") }}) as apart using (block_id)
    {% endif %}
    {% if has_targets %}
        left join (select *, true as is_declared from {{ ref("target_cells") }}) as targets
            using (block_id, label_number)
        left join (select distinct block_id, true as has_targets from {{ ref("target_cells") }}) as targeted
            using (block_id)
    {% endif %}
    where block <> ''
)

select
    block_id,
    label_number,
    slice,
    grouping_number,
    block,
    reference,
    kind,
    label,
    voters, exposed, global_exposed, rate, rest_rate, global_rate, lift, difference, extra, compared_share,
    activity_ratio,
    mix_ratio,
    peer_ratio,
    {{ as_rate("matched_rate", roles) }} as matched_rate,
    {{ as_rate("expected_rate", roles) }} as expected_rate,
    effect,
    effect_ci_low,
    effect_ci_high,
    case sign when 1 then greatest(effect_ci_low, 1) when -1 then least(effect_ci_high, 1) else effect end
        as effect_low,
    case sign when 1 then 'favours' when -1 then 'avoids' end as direction,
    p_value,
    q_value,
    coalesce(significant, false) as significant,
    comparisons,
    {{ verdict_of("reason_code = 'finding'") }} as verdict,
    reason_code,
    echo_of,
    driver_kind,
    strength,
    coalesce(is_thin, true) as is_thin,
    {{ "is_declared is not null" if has_targets else "false" }} as is_target,
    {{ "has_targets is not null" if has_targets else "false" }} as has_targets
from cells
