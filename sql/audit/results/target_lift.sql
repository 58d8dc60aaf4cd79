-- One row per slice and block column, pooled over all targets. Its rows are one family. Empty without targets.
with tested as (
    {{ q_value_step(ref("pooled_targets"), family_keys(slices_apart) ~ "pairs > 0") }}
),

judged as (
    select
        *,
        case
            when q_value <= {{ literal(settings.alpha) }} then {{ tier("strength") }}
            when is_thin or {{ reaches("strength", "inconclusive") }} then 'inconclusive'
            else 'not_detected'
        end as verdict
    from tested
)

select
    {{ audit_keys(roles) }}
    pairs,
    rate,
    expected_rate,
    case when rate < expected_rate then 1 / strength else strength end as effect,
    case when strength > 1 + 1e-9 then case when rate > expected_rate then 'favours' else 'avoids' end end as direction,
    p_value,
    verdict,
    'Groups selected {{ "their own" if settings.own_group else "their targets" }} in '
    || cast(selected as varchar) || ' of ' || cast(exposed as varchar) || ' exposures: '
    || {{ percent("rate") }} || ' like for like, where ' || {{ percent("expected_rate") }} || ' was expected.'
    || case when q_value <= {{ literal(settings.alpha) }} then '' else ' That could be chance.' end as sentence,
    q_value
from judged
