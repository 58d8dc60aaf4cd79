-- One row per grouping, block and label: sums over voters of their selections s and exposures n.
-- Voters with the same pool and number of ballots have the same n, so only selections are counted per voter.
{{ config(materialized="table") }}
with pool_sizes as (
    select
        pools.pool,
        labels.label_number,
        cast(count(*) as double) as items
    from {{ ref("pools") }} as pools
    inner join {{ ref("item_labels") }} as labels on pools.item = labels.item
    group by pools.pool, labels.label_number
),

voters as (
    select
        ballots.slice,
        groupings.grouping_number,
        coalesce(membership.block, '') as block,
        ballots.voter,
        ballots.pool,
        count(*) as ballot_count
    from {{ ref("ballots") }} as ballots
    {{ join_blocks("ballots", ref("groupings"), ref("membership")) }}
    group by ballots.slice, groupings.grouping_number, membership.block, ballots.voter, ballots.pool
),

per_voter as (
    select
        selections.slice,
        selections.voter,
        labels.label_number,
        cast(count(*) as double) as s
    from {{ ref("selections") }} as selections
    inner join {{ ref("item_labels") }} as labels on selections.item = labels.item
    where {{ is_used("selections.fate") }}
    group by selections.slice, selections.voter, labels.label_number
),

{% set alike = ["slice", "grouping_number", "block", "pool", "ballot_count"] %}
{% set keys = "voters." ~ alike | join(", voters.") %}
chosen as (
    select
        {{ keys }},
        per_voter.label_number,
        sum(per_voter.s) as sum_s,
        sum(per_voter.s * per_voter.s) as sum_ss
    from per_voter
    inner join voters on per_voter.slice = voters.slice and per_voter.voter = voters.voter
    group by {{ keys }}, per_voter.label_number
),

cohorts as (
    select
        {{ keys }},
        count(*) as voter_count
    from voters
    group by {{ keys }}
)

select
    cohorts.slice,
    cohorts.grouping_number,
    cohorts.block,
    pool_sizes.label_number,
    {{ total("cohorts.voter_count") }} as voters,
    coalesce(sum(chosen.sum_ss), 0) as sum_ss,
    coalesce(sum(chosen.sum_s * pool_sizes.items * cohorts.ballot_count), 0) as sum_sn,
    sum(cohorts.voter_count * power(pool_sizes.items * cohorts.ballot_count, 2)) as sum_nn
from cohorts
inner join pool_sizes on cohorts.pool = pool_sizes.pool
left join chosen
    on
        pool_sizes.label_number = chosen.label_number
        {% for key in alike %}
            and cohorts.{{ key }} = chosen.{{ key }}
        {% endfor %}
group by cohorts.slice, cohorts.grouping_number, cohorts.block, pool_sizes.label_number
