-- One row per cell whose verdict is detected or partially_detected, with a sentence that says it.
with cells as (
    select
        *,
        expected_rate > 0.5e0 + 1e-9 as is_about_rejections
    from {{ ref("reasons") }}
    where reason_code = 'finding'
),

echoes as (
    select
        slice,
        grouping_number,
        block,
        driver_kind as kind,
        echo_of as label,
        string_agg(label, ', ' order by label) as echoes
    from {{ ref("reasons") }}
    where reason_code = 'echo'
    group by slice, grouping_number, block, driver_kind, echo_of
),

-- Between two blocks, what one favours the other avoids.
mirrors as (
    select slice, grouping_number, kind, label, true as has_mirror
    from cells
    inner join (
        select slice, grouping_number from {{ ref("reasons") }}
        where kind = 'block'
        group by slice, grouping_number
        having count(*) = 2
    ) as twos using (slice, grouping_number)
    group by slice, grouping_number, kind, label
    having count(distinct direction) = 2
)

select
    {{ audit_keys(roles) }}
    kind,
    block,
    label,
    direction,
    lift,
    effect,
    q_value,
    verdict,
    {{ finding_sentence(settings, roles) }} as sentence,
    effect_low,
    echoes,
    has_mirror is not null and direction = 'avoids' as is_mirror
from cells
left join echoes using (slice, grouping_number, block, kind, label)
left join mirrors using (slice, grouping_number, kind, label)
