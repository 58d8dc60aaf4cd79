-- One row per cell and part that can be tested: the two sides, and the shifts in log odds between them that would
-- need no preference. There are two readings of those, and a finding must survive both.
{% set design = {
    "own_here": paired_design("here."), "other_here": paired_design("here."),
    "own_elsewhere": paired_design("elsewhere."), "other_elsewhere": paired_design("elsewhere."),
    "degrees": "1 / greatest(here.concentration, elsewhere.concentration) - 1",
} if paired else {
    "own_here": "design.own_here", "other_here": "design.other_here",
    "own_elsewhere": "design.own_elsewhere", "other_elsewhere": "design.other_elsewhere", "degrees": "design.degrees",
} %}
{# Over all items, the rest of a judge is already the typical ones. #}
{% set peers_count = "peer_spread > cell_variance" ~ (" and label_number > 0" if judges else "") %}
with labels as (
    select
        here.block_id,
        here.part,
        here.label_number,
        here.weight,
        here.own_rate,
        here.other_rate,
        here.own_size,
        here.other_size,
        here.own_size / {{ design.own_here }} as own_effective,
        here.other_size / {{ design.other_here }} as other_effective,
        {{ design.degrees }} as degrees,
        1 / here.weight + 1 / elsewhere.weight as one_count,
        elsewhere.own_rate / nullif(elsewhere.other_rate, 0) as activity_ratio,
        {{ same_odds("here", "elsewhere") }} as first_shift,
        {{ same_proportion("here", "elsewhere") }} as second_shift,
        {{ sampling_variance("here", design.own_here, design.other_here) }} as sampling_here,
        {{ sampling_variance("elsewhere", design.own_elsewhere, design.other_elsewhere) }} as sampling_elsewhere,
        here.concentration,
        here.scatter,
        here.chance_variance,
        elsewhere.concentration as other_concentration,
        elsewhere.scatter as measured_scatter
    from {{ ref("contrasts_" ~ n) }} as here
    inner join {{ ref("contrasts_" ~ n) }} as elsewhere
        on here.block_id = elsewhere.block_id and here.part = elsewhere.part
            and here.label_number = elsewhere.label_number
    {% if not paired %}
        inner join {{ ref("design_effects") }} as design
            on here.block_id = design.block_id and here.label_number = design.label_number
    {% endif %}
    where here.is_label and not elsewhere.is_label
),

steadied as (
    {% if n == 0 %}
        -- A few items measure their scatter badly, so it is at least a blend with all blocks', worth ten more items.
        select
            labels.*,
            greatest(
                measured_scatter,
                ((1 / other_concentration - 1) * measured_scatter + 10 * mean_scatter) / (1 / other_concentration + 9)
            ) as other_scatter
        from labels
        inner join {{ ref("audit_blocks") }} as blocks on labels.block_id = blocks.block_id
        inner join (
            select
                audit_id,
                label_number,
                sum(scatter) / greatest(count(case when concentration < 1 - 1e-9 then 1 end), 1) as mean_scatter
            from {{ ref("contrasts_0") }}
            inner join {{ ref("audit_blocks") }} using (block_id)
            where not is_label
            group by audit_id, label_number
        ) as means on blocks.audit_id = means.audit_id and labels.label_number = means.label_number
    {% else %}
        select *, measured_scatter as other_scatter from labels
    {% endif %}
),

-- A label's items are taken to scatter as the others do, unless their own scatter is a standard error greater.
scattered as (
    select
        *,
        case
            when concentration < 1 - 1e-9
                then greatest(
                    usual, scatter - sqrt(2 * concentration / (1 - concentration)) * (usual + chance_variance)
                )
            else 0
        end as label_variance
    from (select *, other_scatter * concentration / other_concentration as usual from steadied) as expected
),

{% set kept = ["block_id", "part", "label_number", "weight", "own_rate", "other_rate", "own_size", "other_size",
    "own_effective", "other_effective", "degrees", "one_count", "activity_ratio", "first_shift"] | join(", ") %}
readings as (
    select
        {{ kept }},
        coalesce(second_shift, first_shift) as second_shift,
        sampling_elsewhere + other_scatter + label_variance as shift_variance,
        label_variance,
        other_scatter + label_variance as item_variance,
        greatest(1 / concentration + 1 / other_concentration - 2, 1) as item_degrees,
        sampling_here + sampling_elsewhere + other_scatter + label_variance as cell_variance
    from scattered
    {% if n == 0 %}
        union all
        select * from {{ ref("overall_readings") }}
    {% endif %}
)

select
    {{ kept }},
    shift_variance,
    label_variance,
    item_variance,
    item_degrees,
    {% for end in ["peer_low", "peer_high"] %}
        {% if not has_peers %}
            0e0 as {{ end }},
        {% elif n == 0 %}
            {{ "-- Peers count only where they differ by more than this cell's own noise." if loop.first }}
            case when {{ peers_count }} then {{ end }} else 0 end as {{ end }},
        {% else %}
            {{ end }},
        {% endif %}
    {% endfor %}
    least(first_shift, second_shift) as low_shift,
    greatest(first_shift, second_shift) as high_shift
from readings
{% if has_peers and n == 0 %}
    left join {{ ref("peers") }} using (block_id, label_number)
{% elif has_peers %}
    inner join (select block_id, label_number, peer_low, peer_high from {{ ref("tests_0") }}) as first_tests
        using (block_id, label_number)
{% endif %}
where degrees > 1e-9 and shift_variance is not null
