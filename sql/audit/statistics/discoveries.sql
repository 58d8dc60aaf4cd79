-- One row per tested cell: its effect, and Benjamini and Hochberg's q-value. Targets, other labels and all items are
-- three families, each over every slice and block column. Where the first two both exist, they share `alpha`.
{{ config(materialized="table") }}
{% set world = family_keys(slices_apart) ~ ("placebo_round, " if settings.placebo else "") %}
{% set same_world = "over (" ~ ("partition by " ~ world[:-2] if world) ~ ")" %}
{% set all_items, targets, other_labels = "0 /* all items */", "1 /* targets */", "2 /* other labels */" %}
with families as (
    select
        effects.*,
        case
            when effects.label_number = 0 then {{ all_items }}
            {% if has_targets %}
                when targets.block_id is not null then {{ targets }}
            {% endif %}
            else {{ other_labels }}
        end as family,
        -- A placebo round is a world of its own.
        cast(floor(blocks.grouping_number / {{ literal(roles.block | length | float) }}) as integer) as placebo_round,
        blocks.slice
    from {{ ref("effects") }} as effects
    inner join {{ ref("audit_blocks") }} as blocks on effects.block_id = blocks.block_id
    {% if has_targets %}
        left join {{ ref("target_cells") }} as targets
            on effects.block_id = targets.block_id and effects.label_number = targets.label_number
    {% endif %}
    where blocks.block <> ''
),

q_values as (
    {# Judges are people, so none may be blamed more easily for what another did. #}
    {{ (bonferroni_step if judges else q_value_step)("families", world ~ "family", size_as="comparisons") }}
),

adjusted as (
    select
        *,
        {% if has_targets %}
            case
                when label_number > 0 and min(nullif(family, {{ all_items }})) {{ same_world }}
                    <> max(family) {{ same_world }} then least(1, 2 * q_value)
                else q_value
            end as shared_q_value
        {% else %}
            q_value as shared_q_value
        {% endif %}
    from q_values
)

select
    block_id,
    label_number,
    family = {{ targets }} as is_target,
    sign,
    z,
    p_value,
    strength,
    expected_rate,
    usual_rate,
    is_thin,
    effect,
    effect_ci_low,
    effect_ci_high,
    comparisons,
    shared_q_value as q_value,
    shared_q_value <= {{ literal(settings.alpha) }} as significant
from adjusted
