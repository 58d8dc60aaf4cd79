-- One row: the facts about the voters that choose the plan.
{{ config(materialized="table") }}
select
    count(*) as voters,
    coalesce(sum(row_count), 0) as votes,
    (select coalesce(sum(every_fate.row_count), 0) from {{ ref("votes_by_voter") }} as every_fate) as rows_read,
    coalesce(max(exposed), 0) as busiest_voter,
    coalesce(max(descriptions) > 1, false) as voters_repeat,
    min(voter) as first_voter,
    max(voter) as last_voter
from (
    select voter, count(*) as descriptions, sum(row_count) as row_count, sum(exposed) as exposed
    from {{ ref("votes_by_voter") }}
    where {{ is_used("fate") }}
    group by voter
) as per_voter
