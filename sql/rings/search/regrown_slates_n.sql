-- One row per slate and item that most of its members of the round before selected.
{{ config(materialized="table") }}
with joined as (
    select * from {{ ref("slate_matches_" ~ (n - 1)) }}
    where is_member
),

slates as (
    select
        slate,
        half,
        count(*) as members,
        avg(activity) as activity,
        {{ clip("(sum(taken) + 0.9e0) / (sum(shown) + 1)", "0.7e0", "0.99e0") }} as loyalty
    from joined
    group by slate, half
    having count(*) >= 2
),

tallies as (
    select slate, item_number, count(*) as members_shown, count(*) filter (is_selected) as members_taking
    from joined
    inner join {{ ref("marks") }} using (voter_number)
    group by slate, item_number
)

select
    slate,
    slates.half,
    item_number,
    {% if settings.selections_only %}
        items.pull,
    {% else %}
        -- A ring that seeks its items out raises their rates, and would hide itself. So they come from outsiders.
        {% set selected, exposed = ("halves.selected", "halves.marks")
            if n <= tested_round else ("items.selected", "items.exposed") %}
        -ln(1 - {{ smoothed_rate(selected ~ " - members_taking", exposed ~ " - members_shown") }}) as pull,
    {% endif %}
    loyalty,
    members
from tallies
inner join slates using (slate)
inner join {{ ref("item_rates") }} as items using (item_number)
{% if not settings.selections_only and n <= tested_round %}
    inner join {{ ref("item_halves") }} as halves using (item_number, half)
{% endif %}
where
    members_taking >= greatest(2, members / 4)
    -- Members skip it less than 0.45 times as often as chance would have them.
    and 1 - members_taking / {{ "members" if settings.selections_only else "members_shown" }}
    < 0.45e0 * (1 - {{ chance_of("activity", "items.pull") }})
