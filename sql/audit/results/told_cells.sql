-- One row per cell that is worth a sentence: each block over all items, each real gap on a label, and the few labels
-- that come nearest to one. It says whom the cell is set beside, and which row only repeats another.
{% set columns = [
    "slice, grouping_number, block, reference, kind, label, voters, exposed, global_exposed, rate, rest_rate",
    "global_rate, lift, difference, extra, matched_rate, expected_rate, compared_share, effect, effect_ci_low",
    "effect_ci_high, effect_low, direction, p_value, q_value, significant, verdict, reason_code, chance, cause",
    "is_reversed, reason, interval_text",
] | join(", ") %}
with nearest as (
    select {{ columns }} from {{ ref("reasons") }}
    where kind <> 'block' and not significant and reason_code <> 'echo' and p_value is not null
    order by floor(p_value * 1e9 + 0.5e0), slice, grouping_number, kind, label, block
    limit 6
),

cells as (
    select {{ columns }} from {{ ref("reasons") }}
    where kind = 'block' or reason_code in ('finding', 'small_gap')
    union all
    select * from nearest
),

audits as (
    select
        slice,
        grouping_number,
        count(*) = 2 as has_two_blocks,
        count(*) = 2 and sum(exposed) = max(global_exposed) as has_two_sides,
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
    from {{ ref("reasons") }}
    where reason_code = 'echo'
    group by slice, grouping_number, block, driver_kind, echo_of
)

select
    *,
    case
        when reference is not null then reference
        when has_two_sides then case when block = first_block then last_block else first_block end
    end as rest_block,
    -- Against a control, or the only other block, that one's rate says more than everyone's.
    {{ "true" if judges else "has_two_sides or (reference is not null and kind = 'block')" }} as is_head_to_head,
    -- Judges see different items, so only their rates on the same ones can be set side by side.
    {{ "coalesce(matched_rate, rate)" if judges else "rate" }} as told_rate,
    {{ "abs(matched_rate - difference)" if judges else "rest_rate" }} as told_rest_rate,
    -- Between two blocks there is one contrast. It is told of the one that isn't named like a control, or that favours.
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
    ) > 1 as is_mirror
from cells
inner join audits using (slice, grouping_number)
left join echo_lists using (slice, grouping_number, block, kind, label)
