-- One row per cell that is worth a sentence: its plain rates and lift, then its effect and how sure that is.
-- `place` is the order in which to tell them, so the first is the headline.
{{ config(materialized="table") }}
{% set block_name = for_block_column(words.blocks) %}
{% set other = "rest || ' on the same items'" if judges
    else "case when is_head_to_head then rest else 'everyone' end" %}
with named as (
    select
        *,
        {{ cell_subject(words) }} || {{ in_slice(roles, words) }} as subject,
        case
            when rest_block is null then '{{ "the others" if judges else "everyone else" }}'
            else {{ with_column(block_name, "rest_block") }}
        end as rest,
        case when is_head_to_head then told_rest_rate else global_rate end as baseline,
        case when is_head_to_head then {{ ratio("told_rate", "told_rest_rate") }} else lift end as plain_ratio,
        case when significant then 0 when effect is not null then 1 else 2 end as standing,
        -- An effect never divides by less than one vote, so it may be smaller than the rates suggest.
        coalesce(
            {{ "expected_rate <= 0.5e0 and" if not roles.amount }}
            (matched_rate > 1.05e0 * expected_rate * greatest(effect, 1)
            or 1.05e0 * matched_rate < expected_rate * least(effect, 1)),
            false
        ) as is_held_back,
        case when effect is not null then {{ opposite_sentence(roles, "matched_rate") }} end as opposite
    from {{ ref("told_cells") }}
),

clauses as (
    select
        *,
        case when compared_share < 0.5e0 and effect is not null then {{ few_compared_sentence(words, judges) }} end
            as caveat,
        {{ rates_clause(words, "subject", shown_rate("told_rate", roles),
            other, shown_rate("baseline", roles)) }} as rates,
        coalesce(
            case when is_head_to_head then ': a ratio of ' else ': a lift of ' end || {{ times("plain_ratio") }}
            -- The plain rates must not stand alone where the fair comparison tells another story.
            || case
                when (plain_ratio - 1) * (effect - 1) < 0 then ', but ' || {{ times("effect") }} || ' like for like'
                else ''
            end,
            ''
        ) as size,
        case
            when effect is null then 'It has no test (' || reason || ').'
            when is_head_to_head and abs(effect - plain_ratio) < 1e-6 * effect
                then 'That is ' || chance || ' (interval: ' || interval_text || ').'
            else
                {{ effect_sentence(words, "case when not is_head_to_head then rest end", "chance", "interval_text") }}
                || coalesce(' ' || opposite, '')
        end
        || case when is_held_back and significant then ' That is a cautious figure, as one side has almost none.'
            else '' end
        || {{ small_sentence() }} as judgement,
        -- No part of `sentence`: it holds only if `per_voter_checks` has no row.
        case when kind = 'block' and significant and extra * (effect - 1) > 0 then {{ total_sentence(roles) }} end
            as in_all
    from named
)

select
    *,
    {{ block_name }} as block_name,
    coalesce(rest_block, 'everyone else') as rest_name,
    coalesce(caveat || ' ', '') || 'The '
    || case when reason_code = 'reference' then {{ rates_clause(words, "subject", shown_rate("rate", roles),
        "''", "cast(null as varchar)") }} else rates || size end || '. ' || judgement as sentence,
    row_number() over (
        order by
            case when reason_code = 'reference' or is_mirror then 1 else 0 end,
            case when reason_code = 'finding' then -1 else standing end,
            case when significant then -floor(abs(ln(effect_low)) * 1e7 + 0.5e0) else 0 end,
            case when significant then 0 else floor(coalesce(p_value, 1) * 1e9 + 0.5e0) end,
            -floor(abs(ln(coalesce(effect, 1))) * 1e7 + 0.5e0),
            slice, grouping_number, block, kind, label
    ) as place
from clauses
