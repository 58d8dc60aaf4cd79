-- One row per tested cell: its effect, and Benjamini and Hochberg's q-value. Targets, other labels and all items are
-- three families, each over every slice and block column. The first two share `alpha`, so their q-values are doubled.
{{ config(materialized="table") }}
with families as (
    select
        tests.block_id,
        tests.label_number,
        tests.sign,
        tests.z,
        tests.df,
        tests.p_value,
        {{ strength("tests.own_rate", "tests.expected_rate", "tests.one_count") }} as strength,
        case
            when tests.label_number = 0 then 'all items'
            {% if has_targets %}
                when targets.block_id is not null then 'targets'
            {% endif %}
            else 'other labels'
        end as family,
        -- A placebo round is a world of its own.
        cast(floor(blocks.grouping_number / {{ literal(roles.block | length | float) }}) as integer) as placebo_round,
        blocks.slice,
        {{ z_for(settings.confidence_level) }} as normal_quantile
    from {{ ref("tests_0") }} as tests
    inner join {{ ref("audit_blocks") }} as blocks on tests.block_id = blocks.block_id
    {% if has_targets %}
        left join {{ ref("target_cells") }} as targets
            on tests.block_id = targets.block_id and tests.label_number = targets.label_number
    {% endif %}
    where blocks.block <> ''
),

q_values as (
    {{ q_value_step("families", family_keys(slices_apart) ~ "placebo_round, family") }}
),

{{ t_quantile_steps("q_values", literal(settings.confidence_level), "normal_quantile", "df") }},

adjusted as (
    select *, least(1, case when label_number = 0 then 1 else 2 end * q_value) as shared_q_value
    from t_quantiles
)

select
    block_id,
    label_number,
    family = 'targets' as is_target,
    sign,
    z,
    strength,
    case when z > t then power(strength, 1 - t / z) else 1 end as strength_low,
    shared_q_value as q_value,
    shared_q_value <= {{ literal(settings.alpha) }} as significant
from adjusted
