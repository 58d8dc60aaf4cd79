-- One row, if there are rows that may be totals or may be data.
{{ check("ambiguous_totals", "error", count="count(*)", message=literal(tally.source ~ ": the row ")
    ~ " || " ~ quoted("trim(min(labels), " ~ separator() ~ ")") ~ " || " ~ literal(" is the sum of others in "
    ~ tally.figures | map(attribute="sql") | join(" and ") ~ ', so it may hold totals. Set totals to "drop" to leave'
    ~ ' out such rows, or to "keep" if they are data.')
) }}
from {{ ref("totals_rows") }}
where not is_sure
having count(*) > 0
