-- One row per way in which the search is too large. It stops reading once it knows.
{{ config(materialized="table") }}
{{ check("too_many_rows", "error", count="count(*)", message=literal(
    "%s has more than %d rows, the most that rings searches. Search one part at a time with `where`."
    % (sources.votes.name, limits.searched_rows)
)) }}
from (select 1 as one from {{ ref("vote_rows") }} where kept limit {{ limits.searched_rows + 1 }}) as first_rows
having count(*) > {{ limits.searched_rows }}
{% if roles.slice_by or roles.voter_pool %}
    union all
    {{ check("too_many_electorates", "error", count="count(*)", message=literal(
        "slice_by and eligible_by divide the voters into more than %d parts, the most that rings searches."
        % limits.electorates ~ " Name a column with fewer values, or search some at a time with `where`."
    )) }}
    from {{ ref("electorates") }}
    having count(*) > {{ limits.electorates }}
{% endif %}
