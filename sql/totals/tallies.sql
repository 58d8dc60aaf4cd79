-- One row per combination of labels: the sum and the greatest of each figure. A row of totals is the greatest of
-- the rows that it sums up, and as large as the others together, so these two find it in any position.
{{ config(materialized="table") }}
with sums as (
    select
        {% for _ in tally.figures %}
            coalesce(sum(blocklift_figure_{{ loop.index0 }}), 0) as sum_{{ loop.index0 }},
            coalesce(max(blocklift_figure_{{ loop.index0 }}), 0) as top_{{ loop.index0 }},
        {% endfor %}
        count(*) as row_count,
        count(case when blocklift_is_kept then 1 end) as kept_rows,
        count(case when blocklift_lacks_id then 1 end) as rows_without_id,
        {{ numbered("blocklift_key", tally.keys) }} blocklift_slice
    from {{ ref("tallied_rows") }}
    where blocklift_figure_0 > 0
    group by {{ numbered("blocklift_key", tally.keys) }} blocklift_slice
)

select
    *,
    {{ tally_key(tally) }} as labels,
    -- Arithmetic finds a row of totals. Its labels only say whether that is sure enough to need no asking.
    regexp_matches(
        lower({{ tally_key(tally) }}), '(^|[^a-z])((sub)?total|sum([^a-z]|me|$)|gesamt|(over)?all([^a-z]|$))'
    ) as is_named,
    rows_without_id > 0
    {% for _ in tally.keys %}
        or trim(blocklift_key_{{ loop.index0 }}) = ''
    {% endfor %}
        as has_a_gap
from sums
