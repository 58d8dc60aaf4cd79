-- One row per member of a group and item in its log.
{{ config(materialized="table") }}
select
    members.slate,
    marks.*
from {{ ref("slate_members") }} as members
inner join {{ ref("marks") }} as marks using (voter_number)
