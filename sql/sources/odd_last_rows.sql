{# One row per file whose last row could be totals: it is labelled so, has a gap that the rows just above it lack, or
   holds a figure that towers over theirs. `figured` gives the places of its numbers. #}
with ends as (
    select
        blocklift_part,
        max(rowid) as last_row
    from {{ table }}
    group by blocklift_part
    having count(*) > 2
),

nearby as (
    select
        ends.blocklift_part,
        ends.last_row,
        stored.blocklift_labelled,
        stored.rowid = ends.last_row as is_last,
        cast([
{% for name in columns %}
            {{ stored_text(name, stored_as) }}{{ "," if not loop.last }}
{% endfor %}
        ] as varchar[]) as cells
    from {{ table }} as stored
    inner join ends on stored.blocklift_part = ends.blocklift_part and stored.rowid >= ends.last_row - 20
),

nearby_cells as (
    select
        blocklift_part,
        is_last,
        unnest(cells) as cell,
        unnest(range(1, len(cells) + 1)) as place
    from nearby
),

by_column as (
    select
        blocklift_part,
        place,
        max(cell) filter (where is_last) as last_cell,
        count(cell) filter (where not is_last) = count(*) - 1 as is_filled_above,
        coalesce(max(abs({{ as_figure("cell") }})) filter (where not is_last), 0) as largest_above
    from nearby_cells
    group by blocklift_part, place
),

by_file as (
    select
        blocklift_part,
        list(place) filter (where regexp_full_match(last_cell, '[-+]?\d[\d.,\s]*([eE][-+]?\d+)?')) as figured,
        bool_or(last_cell is null and is_filled_above) as has_gap,
        bool_or(
            abs({{ as_figure("last_cell") }}) > greatest(2 * largest_above, 1)
            {# So that 3,015 may be thousands. #}
            or regexp_full_match(last_cell, '-?[1-9]\d{0,2}([.,\s]\d{3})+([.,]\d\d?)?')
        ) as towers
    from by_column
    group by blocklift_part
)

select
    nearby.blocklift_part,
    nearby.last_row,
    nearby.cells,
    nearby.blocklift_labelled,
    by_file.figured
from nearby
left join by_file on nearby.blocklift_part = by_file.blocklift_part
where nearby.is_last and (nearby.blocklift_labelled or by_file.has_gap or by_file.towers)
