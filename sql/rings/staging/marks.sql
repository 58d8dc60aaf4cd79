-- One row per voter and item in the log. The search counts an item once, as selected if it ever was.
{{ config(materialized="table") }}
select
    voter_number,
    item_number,
    {% if settings.selections_only %}
        true as is_selected
    {% else %}
        max(selected) > 0 as is_selected,
        cast(count(*) as integer) as times_shown,
        cast(sum(selected) as integer) as times_selected
    {% endif %}
from {{ ref("numbered_votes") }}
where {{ is_used("fate") }}
group by voter_number, item_number
-- Every pass groups by voter, which is far faster with a voter's rows together.
order by voter_number
