-- One row per slice and block column, pooled over all targets. Empty without targets.
{% set targets = "own " ~ words.attribute if settings.own_group else "targets" %}
with cells as (
    select
        *,
        'each ' || {{ for_block_column(words.blocks) }} || {{ literal(" on its " ~ targets) }}
        || {{ in_slice(roles, words) }} as subject,
        count(*) over () as comparisons,
        {{ opposite_sentence(roles, "rate") }} as opposite
    from {{ ref("target_verdicts") }}
)

select
    {{ result_keys(roles) }}
    pairs,
    rate,
    expected_rate,
    effect,
    direction,
    p_value,
    verdict,
    'The ' || {{ rates_clause(words, "subject", shown_rate("rate", roles),
        "'one with no preference'", shown_rate("expected_rate", roles)) }}
    || '. ' || {{ effect_sentence(words, "cast(null as varchar)", chance_clause(settings), shown_limits()) }}
    || coalesce(' ' || opposite, '') || {{ small_sentence() }} as sentence,
    q_value,
    effect_ci_low,
    effect_ci_high
from cells
