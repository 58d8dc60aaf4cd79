-- One row per slate of round n and voter who selected much of it. Until a slate is tested, it sees only its own half.
{{ config(materialized="table") }}
{% set smallest_prior = 10 %}
{% set in_own_half = n < tested_round %}
with slates as (
    select
        slate,
        any_value(half) as half,
        any_value(loyalty) as loyalty,
        any_value(members) as members,
        count(*) as slate_length,
        sum(pull) as slate_pull
    from {{ ref("slates_" ~ n) }}
    group by slate
),

hits as not materialized (
    select slate, voter_number, item_number, pull, is_selected
    from {{ ref("slates_" ~ n) }}
    inner join {{ ref("marks") }} using (item_number)
    {{ "where half = " ~ half_of("voter_number") if in_own_half }}
),

near as (
    select slate, voter_number
    from hits
    inner join slates using (slate)
    where is_selected
    group by slate, voter_number, slate_length
    having count(*) >= {{ "greatest(2, slate_length / 2)" if settings.selections_only else 2 }}
),

summed as (
    select
        slate,
        voter_number,
        {% if settings.selections_only %}
            any_value(slate_length) as shown,
            any_value(slate_pull) as shown_pull,
        {% else %}
            count(*) as shown,
            sum(hits.pull) as shown_pull,
            sum(items.rate) as shown_rate,
        {% endif %}
        count(*) filter (is_selected) as taken,
        sum(hits.pull) filter (is_selected) as taken_pull,
        sum(ln({{ chance_of("activity", "hits.pull") }})) filter (is_selected) as ln_chance_of_taken
    from hits
    inner join (select * from near inner join {{ ref("voter_activity") }} using (voter_number)) as voters
        using (slate, voter_number)
    {% if settings.selections_only %}
        inner join slates using (slate)
    {% else %}
        inner join {{ ref("item_rates") }} as items using (item_number)
    {% endif %}
    group by slate, voter_number
)

select
    summed.*,
    half,
    electorate,
    slate_length,
    selections,
    activity,
    -- The log likelihood ratio of a member against an ordinary voter, from the items taken and those skipped.
    taken * ln(loyalty) - ln_chance_of_taken
    + (shown - taken) * ln(1 - loyalty) + activity * (shown_pull - taken_pull) as fit,
    taken >= greatest({{ shortest_slate }}, {{ 0.5 if n == final_round else 0.65 }} * shown)
    and fit > ln(electorates.voters / {{ 2 if in_own_half else 1 }} / greatest(members, {{ smallest_prior }}))
        as is_member
from summed
inner join slates using (slate)
inner join {{ ref("voter_activity") }} using (voter_number)
inner join {{ ref("electorates") }} as electorates using (electorate)
