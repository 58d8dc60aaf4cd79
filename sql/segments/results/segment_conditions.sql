-- One row per segment, with its limits written as SQL over the user's own columns.
with limits as (
    {% for _ in traits %}
        select segment, {{ loop.index0 }} as trait, low_{{ loop.index0 }} as low, high_{{ loop.index0 }} as high
        from {{ ref("found_segments") }}
        {{ "union all" if not loop.last }}
    {% endfor %}
),

steps as (
    select *, case when step > 1 then regexp_replace(cast(cut as varchar), '[.]0$', '') end as cut_text
    from {{ ref("trait_steps") }}
),

parts as (
    select
        limits.segment,
        limits.trait,
        case
            when is_range then concat_ws(' and ', term || ' >= ' || opening.cut_text, term || ' < ' || beyond.cut_text)
            when is_plain_number and opening.value in ('0', '1') then term || ' = ' || opening.value
            else term || ' = ''' || replace(opening.value, '''', '''''') || ''''
        end as part
    from limits
    inner join {{ ref("trait_kinds") }} as kinds on limits.trait = kinds.trait
    inner join steps as opening on limits.trait = opening.trait and limits.low = opening.step
    left join steps as beyond on limits.trait = beyond.trait and limits.high + 1 = beyond.step
)

select segment, string_agg(part, ' and ' order by trait) as condition
from parts
group by segment
