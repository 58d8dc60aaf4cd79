-- One row for each of the commonest items that could be a target. It runs only after an error, to suggest one.
select
    item,
    {{ total("mentions") }} as all_mentions
from {{ ref("items") }}
{{ "where is_consequent" if roles.consequent }}
group by item
order by all_mentions desc, item asc
limit 100000
