-- One row: the sizes that decide how wide a lane must be, whether packing pays, and how many parts to count in.
{{ config(materialized="table") }}
select
    voters.voters,
    voters.votes,
    voters.busiest_voter,
    labels.last_label,
    labels.labels_per_item
from (
    select
        count(*) as voters,
        sum(row_count) as votes,
        max(exposed) as busiest_voter
    from (
        select sum(row_count) as row_count, sum(exposed) as exposed from {{ ref("votes_by_voter") }}
        group by voter
    ) as per_voter
) as voters
cross join (
    select
        max(label_number) as last_label,
        count(*) / count(distinct item) as labels_per_item
    from {{ ref("item_labels") }}
) as labels
