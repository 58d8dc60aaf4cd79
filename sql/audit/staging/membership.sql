-- One row per grouping and voter with a block. A placebo shuffle deals the same blocks out to the same voters anew.
{% set shuffles_voters = settings.placebo and not settings.independent_rows %}
{{ config(materialized="table" if shuffles_voters else "ephemeral") }}
{% if shuffles_voters %}
    {# With `paired`, a voter's own blocks are dealt out among its own rows. #}
    {% set pair = pair_of("stated.voter") ~ ", " if settings.paired else "" %}
    with dealt as (
        select
            groupings.grouping_number,
            stated.voter,
            stated.block,
            row_number() over (partition by groupings.grouping_number order by {{ pair }}stated.block) as block_seat,
            row_number() over (
                partition by groupings.grouping_number
                order by {{ pair }}{{ shuffle_key("groupings.grouping_number", "stated.voter") }}
            ) as voter_seat
        from {{ ref("stated_membership") }} as stated
        inner join {{ ref("groupings") }} as groupings
            on stated.grouping_number = groupings.grouping_number % {{ roles.block | length }}
        where
            groupings.grouping_number >= {{ roles.block | length }}
            and stated.voter in (
                select votes.voter from {{ ref("votes") }} as votes
                where {{ is_used("votes.fate") }}
            )
    )

    select
        grouping_number,
        max(voter) as voter,
        max(block) as block
    from (
        select
            grouping_number,
            voter_seat as seat,
            voter,
            null as block
        from dealt
        union all
        select
            grouping_number,
            block_seat as seat,
            null as voter,
            block
        from dealt
    ) as seats
    group by grouping_number, seat
    union all
{% endif %}
select
    grouping_number,
    voter,
    block
from {{ ref("stated_membership") }}
