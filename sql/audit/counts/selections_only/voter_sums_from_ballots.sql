-- One row per grouping, block and label: the portable voter_sums, for ballots.
-- Voters with the same pool and number of ballots have the same n and m, so only selections are counted per voter.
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
        sum(per_voter.s * per_voter.s) as sum_ss,
        sum(per_voter.s * all_items.s) as sum_st
    from per_voter
    inner join per_voter as all_items
        on per_voter.slice = all_items.slice and per_voter.voter = all_items.voter and all_items.label_number = 0
    inner join voters on per_voter.slice = voters.slice and per_voter.voter = voters.voter
    group by {{ keys }}, per_voter.label_number
),

cohorts as (
    select
        {{ keys }},
        count(*) as voter_count
    from voters
    group by {{ keys }}
),

sized as (
    select
        cohorts.*,
        pool_sizes.label_number,
        pool_sizes.items * cohorts.ballot_count as n,
        whole.items * cohorts.ballot_count as m
    from cohorts
    inner join pool_sizes on cohorts.pool = pool_sizes.pool
    inner join pool_sizes as whole on cohorts.pool = whole.pool and whole.label_number = 0
),

totals as (
    select {{ alike | join(", ") }}, sum_s as sum_t from chosen
    where label_number = 0
)

select
    slice,
    grouping_number,
    block,
    label_number,
    coalesce(sum(sum_ss), 0) as sum_ss,
    coalesce(sum(sum_s * n), 0) as sum_sn,
    sum(voter_count * n * n) as sum_nn,
    coalesce(sum(sum_st), 0) as sum_st,
    coalesce(sum(sum_s * m), 0) as sum_sm,
    coalesce(sum(sum_t * n), 0) as sum_nt,
    sum(voter_count * n * m) as sum_nm,
    {{ total("voter_count") }} as voters
from sized
left join chosen using ({{ alike | join(", ") }}, label_number)
left join totals using ({{ alike | join(", ") }})
group by slice, grouping_number, block, label_number
