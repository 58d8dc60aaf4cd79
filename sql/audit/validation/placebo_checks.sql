-- Two rows: what chance alone gives when blocks are shuffled among voters.
with tally as (
    select
        count(case when {{ is_finding("verdict") }} then 1 end) as findings,
        count(case when {{ is_finding("lift_tier") }} then 1 end) as high_lifts
    from {{ ref("verdicts") }}
    where grouping_number >= {{ roles.block | length }}
)

{% set shuffles = " over " ~ settings.placebo ~ " audits with blocks shuffled among voters." %}
{{ check("placebo_findings", "note", count="findings", message=literal("Findings in all," ~ shuffles)) }}
from tally
union all
{{ check("placebo_lifts", "note", count="high_lifts",
    message=literal("Lifts of %g or more in all," % tier_floors["partially_detected"] ~ shuffles)) }}
from tally
