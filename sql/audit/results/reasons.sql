-- One row per block and label, without the placebo rounds: its verdict, with its `reason_code` in words.
{{ config(materialized="table") }}
{% set noun = "judge" if judges else "block" %}
with cells as (
    select
        *,
        {{ chance_clause(settings) }} as chance,
        {{ shown_limits() }} as interval_text,
        case reason_code
            when 'reference' then 'no comparison: this {{ noun }} is the reference'
            when 'no_comparison'
                then 'no comparison: {{ "no shared items" if judges else "the rest were shown nothing like it" }}'
            when 'no_shared_items' then 'no comparison: the blocks were shown different items'
            when 'no_other_items' then 'no contrast: every item that both sides saw has it, so see block_lift'
            when 'too_few_voters'
                then 'too little data: {{ "one shared item" if judges else "one voter on each side" }}'
            when 'echo' then 'an echo of ' || echo_of || ': the gap goes once that is allowed for'
            when 'small_gap' then 'too small to be a finding'
            when 'particular_items' then 'the gap rests on particular items'
            when 'thin_data' then 'too little data'
            when 'activity' then 'the plain gap comes from how much the {{ noun }} selects overall'
            when 'item_mix' then 'the plain gap comes from which items the {{ noun }} was shown'
            when 'peers' then 'the typical {{ noun }} has the same plain gap'
        end as cause,
        {{ "coalesce(difference * (rate - rest_rate) < -1e-18, false)" if is_stratified and not judges else "false" }}
            as is_reversed
    from {{ ref("verdicts") }}
    where grouping_number < {{ roles.block | length }}
)

select
    *,
    case
        when effect is null or reason_code = 'echo' then cause
        else chance || coalesce('; ' || cause, '') || '; interval: ' || interval_text
    end || case when is_reversed then '; the direction reverses without strata' else '' end as reason
from cells
