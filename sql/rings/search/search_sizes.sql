-- One row per electorate: how much there is to search.
{{ config(materialized="table") }}
select
    electorate,
    count(*) filter (selections >= {{ shortest_slate }}) as searched_voters,
    {{ total("selections") }} as selections
from {{ ref("electorates") }}
left join {{ ref("voter_activity") }} using (electorate)
group by electorate
