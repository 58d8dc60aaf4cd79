-- One row per block over all items, and per label with a gap beyond chance: the pieces of a sentence about it.
with cells as (
    select * from {{ ref("reasons") }}
    where kind = 'block' or reason_code in ('finding', 'small_gap', 'echo')
),

audits as (
    select
        slice,
        grouping_number,
        count(*) = 2 as has_two_blocks,
        sum(exposed) = max(global_exposed) as all_have_a_block,
        min(block) as first_block,
        max(block) as last_block
    from cells
    where kind = 'block'
    group by slice, grouping_number
),

echo_lists as (
    select
        slice,
        grouping_number,
        block,
        driver_kind as kind,
        echo_of as label,
        string_agg(label, ', ' order by label) as echoes
    from cells
    where reason_code = 'echo'
    group by slice, grouping_number, block, driver_kind, echo_of
),

-- Between two blocks there is one contrast. It is told of the one that isn't named like a control, or that favours.
placed as (
    select
        *,
        has_two_blocks and reason_code <> 'reference' and row_number() over (
            partition by slice, grouping_number, kind, label
            order by
                case reason_code when 'finding' then 0 when 'reference' then 2 else 1 end,
                case
                    when lower(block) in ('control', 'holdout', 'baseline', 'placebo', 'no', 'none', 'false') then 1
                    when block = '0' and kind = 'block' then 1
                    else 0
                end,
                case when effect < 1 or (effect = 1 and difference < -1e-15) then 1 else 0 end,
                block
        ) > 1 as is_mirror,
        -- Within strata, a block's rate over all items is the weighted one.
        case when kind = 'block' then coalesce(matched_rate, rate) else rate end as own_rate,
        case
            when kind = 'block' and matched_rate is not null then greatest(matched_rate - difference, 0) else rest_rate
        end as other_rate,
        {{ "false" if roles.amount else "expected_rate > 0.5e0 + 1e-9" }} as is_about_rejections,
        cast(floor(abs(extra) + 0.500001e0) as bigint) as whole_extra
    from cells
    inner join audits using (slice, grouping_number)
    where reason_code <> 'echo'
),

rarer as (
    select
        *,
        case when is_about_rejections then 1 - matched_rate else matched_rate end as seen,
        case when is_about_rejections then 1 - expected_rate else expected_rate end as foreseen
    from placed
)

select
    slice,
    grouping_number,
    kind,
    block,
    label,
    echoes,
    is_mirror,
    reason_code,
    reason,
    direction,
    verdict,
    lift,
    effect,
    effect_low,
    q_value,
    voters,
    exposed,
    selected,
    rate,
    rest_rate,
    rate_ratio,
    rate_ratio_low,
    rate_ratio_high,
    difference,
    whole_extra,
    case
        when reference is not null then reference
        when not (has_two_blocks and all_have_a_block) then 'everyone else'
        when block = first_block then last_block
        else first_block
    end as rest_name,
    {{ shown_rate("own_rate", roles) }} as own_text,
    {{ shown_rate("other_rate", roles) }} as other_text,
    coalesce(abs(effect / nullif(rate_ratio, 0) - 1) < 0.005e0, false) as is_as_it_looks,
    case
        when is_about_rejections then 'The opposite outcome, like for like, is '
        when kind = 'block' or abs(matched_rate - rate) > 0.03e0 * rate then 'Like for like it is '
    end || {{ shown_rate("seen", roles) }} || ', where ' as seen_text,
    {{ shown_rate("foreseen", roles) }} || ' was expected: an effect of '
    -- An effect is held back where it would rest on less than one count.
    || case
        when greatest(seen, foreseen) <= strength * least(seen, foreseen) * (1 + 1e-6) then ''
        when effect > 1 then 'at least '
        else 'at most '
    end || {{ times("effect") }} || '.' as effect_text
from rarer
left join echo_lists using (slice, grouping_number, block, kind, label)
