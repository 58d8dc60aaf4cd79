-- One row per block and label: its verdict, with every estimate. The result tables are cut from this.
{{ config(materialized="table") }}
-- For the test that pools the targets.
with tests as (
    select
        block_id,
        label_number,
        weight,
        {{ with_odds("other_rate", "exp(first_shift)") }} as rate_at_same_odds,
        usual_rate,
        own_effective,
        other_effective,
        shift_variance,
        df
    from {{ ref("tests_0") }}
    inner join {{ ref("discoveries") }} using (block_id, label_number)
    {{ "where false" if not has_targets }}
),

units as (
    select block_id, {{ as_rate("1e0", roles) }} as unit from {{ ref("audit_blocks") }}
)

select *
from {{ ref("judgements") }}
inner join {{ ref("further_estimates") }} using (block_id, label_number)
inner join units using (block_id)
left join tests using (block_id, label_number)
