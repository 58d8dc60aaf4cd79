-- One row per block over all items, and per label with a gap beyond chance: the result in the user's own words.
-- A sentence gives the plain rates first, then how sure the gap is, or what was expected.
{{ config(materialized="table") }}
{% set measure = literal(words.measure) %}
with named as (
    select
        *,
        {{ for_block_column(words.blocks) }} || block as group_name,
        coalesce(seen_text, 'Allowing for the other items, ') || effect_text as expectation,
        case
            when rate_ratio_high is null or rate_ratio_high > 100 then null
            else {{ times("rate_ratio_low") }} || ' to ' || {{ times("rate_ratio_high") }}
        end as possible,
        case
            when rate_ratio is null or rate_ratio = 0 then case when difference > 0 then 'higher' else 'lower' end
            when rate_ratio >= 2 then {{ times("rate_ratio") }} || ' times as high'
            when abs(rate_ratio - 1) < 0.02e0 then {{ rounded("abs(rate_ratio - 1) * 100", 2) }} || '%'
            else {{ rounded("abs(rate_ratio - 1) * 100", 0) }} || '%'
        end || case
            when rate_ratio > 0 and rate_ratio < 2 then case when difference > 0 then ' higher' else ' lower' end
            else ''
        end as change
    from {{ ref("phrases") }}
)

select
    slice,
    grouping_number,
    kind,
    block,
    label,
    direction,
    lift,
    effect,
    effect_low,
    q_value,
    verdict,
    reason_code,
    echoes,
    is_mirror,
    rest_name,
    case
        when kind <> 'block'
            then
                case when voters = 1 then {{ literal("The one " ~ words.voter) }} else {{ literal(words.subject) }} end
                || {{ for_block_column(words.memberships) }} || block
                || case when direction = 'avoids' then ' avoid' else ' favour' end
                || case when voters = 1 then 's ' else ' ' end
                || case kind when 'cluster' then {{ literal(words.cluster) }} else {{ literal(words.attribute) }} end
                || label || {{ in_slice(roles) }}
                || case when reason_code = 'small_gap' then ' a little' else '' end
                || ': the ' || {{ measure }} || ' is ' || own_text || {{ shown_counts(roles) }}
                || ', against ' || other_text || ' for ' || rest_name || '. ' || expectation
        when effect is null
            then
                'The ' || {{ measure }} || ' is ' || own_text || {{ shown_counts(roles) }} || ' for ' || group_name
                || {{ in_slice(roles) }} || ' (' || reason || ').'
        else
            {{ literal("Within the same " ~ words.within ~ ", the " if words.within else "The ") }} || {{ measure }}
            || case
                when reason_code in ('finding', 'small_gap', 'item_mix', 'peers')
                    then
                        ' is ' || change || ' for ' || group_name || {{ in_slice(roles) }}
                        || case when rate_ratio >= 2 then ' as for ' else ' than for ' end || rest_name
                        || ': ' || own_text || ' against ' || other_text
                else
                    ' is ' || own_text || ' for ' || group_name || {{ in_slice(roles) }}
                    || ', against ' || other_text || ' for ' || rest_name
            end
            || case
                when reason_code in ('finding', 'small_gap')
                    then
                        ', or about ' || {{ grouped("whole_extra") }}
                        || case when difference > 0 then ' extra' else '{{ " less" if roles.amount else " fewer" }}' end
                        || ' in all. The gap is beyond chance' || coalesce(' (a ratio of ' || possible || ')', '')
                        || case
                            when reason_code = 'small_gap'
                                then
                                    ', though under the {{ "%g" % tier_floors.partially_detected }} times'
                                    || ' of a finding.'
                            else '.'
                        end
                        || case when is_as_it_looks then '' else ' ' || expectation end
                when reason_code = 'item_mix' then '. That is explained by which items each side was shown.'
                when reason_code = 'peers' then '. The typical other group does the same.'
                else
                    '. That could be chance'
                    || case
                        when rate_ratio_low > 1 or rate_ratio_high < 1
                            then ', given the other comparisons and explanations'
                        else ''
                    end
                    || coalesce('. A ratio outside ' || possible || ' is ruled out.',
                        ', but there is too little data to rule out a large gap.')
            end
            {% if words.within %}
                || case
                    when difference * (rate - rest_rate) < -1e-18
                        then {{ literal(" Ignoring " ~ words.within ~ " would reverse the direction.") }}
                    else ''
                end
            {% endif %}
    end as sentence
from named
