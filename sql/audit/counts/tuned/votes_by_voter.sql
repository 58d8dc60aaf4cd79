-- One row per voter and description of that voter, with how busy it was. One pass serves both the list of voters
-- and the width of a lane.
{{ config(materialized="table") }}
select
    voter,
    {% if not sources.voters %}
        {{ numbered("block", roles.block) }}
        voter_pool,
    {% endif %}
    {{ fate("used") }} as fate,
    count(*) as row_count,
    {% if not (roles.attribute or roles.cluster) %}
        {{ total_selected("selected", roles) }} as selected,
    {% endif %}
    {{ "sum(exposed)" if weighted else "count(*)" }} as exposed
from {{ ref("votes") }} as votes
where {{ "true" if every_row_is_used else is_used("votes.fate") }}
group by all
