-- One row per segment that repeats no other, with its verdict in words.
with named as (
    select
        *,
        case when is_above then 'favours' else 'avoids' end as direction,
        {{ ratio("selected", "exposed") }} as rate,
        {{ ratio("rest_selected", "rest_exposed") }} as rest_rate,
        case
            when label > 0
                then case when is_above then 'favour ' else 'avoid ' end || {{ literal(words.attribute) }} || attribute
            else 'have a ' || case when is_above then 'higher ' else 'lower ' end || {{ literal(words.measure) }}
        end as habit
    from {{ ref("found_segments") }}
    inner join {{ ref("segment_conditions") }} using (segment)
    inner join {{ ref("searched_labels") }} using (label)
),

repeats as (
    select original as segment, string_agg(habit, '; ' order by place) as habits
    from (
        select original, named.habit, min(named.segment) as place
        from {{ ref("repeated_segments") }}
        inner join named using (segment)
        inner join named as originals on original = originals.segment and named.habit <> originals.habit
        group by original, named.habit
    ) as other_habits
    group by original
)

select
    attribute,
    condition,
    cast(voters as bigint) as voters,
    cast(exposed as bigint) as exposed,
    cast(selected as {{ "double" if roles.amount else "bigint" }}) as selected,
    rate,
    rest_rate,
    {{ lift("selected", "exposed", "(selected + rest_selected)", "(exposed + rest_exposed)") }} as lift,
    case when isfinite(effect) then effect end as effect,
    direction,
    p_value,
    {{ tier("strength") }} as verdict,
    {{ literal(words.subject ~ " with ") }} || condition || ' ' || habit
    || case when label > 0 and not {{ reaches("strength", "partially_detected") }} then ' a little' else '' end
    || case when label > 0 then {{ literal(": the " ~ words.measure ~ " is ") }} else ': ' end
    || {{ shown_rate("rate", roles) }}
    {% if roles.amount %}
        || {{ shown_counts(roles) }}
    {% else %}
        || ' (' || {{ grouped("cast(selected as bigint)") }} || ' of ' || {{ grouped("exposed") }} || ')'
    {% endif %}
    || ', against ' || {{ shown_rate("rest_rate", roles) }} || ' for everyone else.'
    || case
        when not isfinite(effect) or effect = 0 then ''
        else
            case
                when label > 0 and (rate > rest_rate) <> is_above
                    then ' But allowing for their activity and the items shown, that is '
                when label > 0 then ' Allowing for their activity and the items shown, that is '
                else ' {{ "Allowing for the items shown, that" if roles.item else "That" }} is '
            end
            || {{ times("effect") }} || ' times what was expected'
            || case when effect <> whole_effect and search_round > 1 then ', with other segments set aside' else '' end
            || '.'
    end
    || coalesce({{ literal(" Many of the same " ~ words.voters ~ " also ") }} || habits || '.', '') as sentence,
    row_number() over (order by segment) as rank
from named
left join repeats using (segment)
where segment not in (select repeated.segment from {{ ref("repeated_segments") }} as repeated)
