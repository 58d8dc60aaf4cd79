-- One row per grouping and voter with a block. A placebo shuffle deals the same blocks out to the same voters anew.
{% set shuffles_voters = settings.placebo and not settings.independent_rows %}
{{ config(materialized="table" if shuffles_voters and not coded else "ephemeral") }}
{% if shuffles_voters %}
    {# With `paired`, a voter's own blocks are dealt out among its own rows. #}
    {% set pair = pair_of("voter") ~ ", " if settings.paired else "" %}
    with seats as (
        select
            grouping_number as column_number,
            voter,
            block,
            row_number() over (partition by grouping_number order by {{ pair }}block) as seat,
            row_number() over (partition by grouping_number order by {{ shuffle_key("grouping_number", "voter") }})
                as lot
        from {{ ref("stated_membership") }}
        where
            voter in (
                select votes.voter from {{ ref("votes_by_voter" if coded else "votes") }} as votes
                where {{ is_used("votes.fate") }}
            )
    ),

    dealt as (
        select
            grouping_number,
            column_number,
            voter,
            row_number() over (
                partition by grouping_number order by {{ pair }}{{ redrawn("lot", "grouping_number") }}, lot
            ) as seat
        from seats
        inner join {{ ref("groupings") }} on column_number = grouping_number % {{ roles.block | length }}
        where grouping_number >= {{ roles.block | length }}
    )

    select
        dealt.grouping_number,
        dealt.voter,
        seats.block
    from dealt
    inner join seats on dealt.column_number = seats.column_number and dealt.seat = seats.seat
    union all
{% endif %}
select
    grouping_number,
    voter,
    block
from {{ ref("stated_membership") }}
