{# One row per odd last row, and whether its figures are the sums or the count of the rows above. Small numbers agree by
   chance, as in 1, 2, 3: without a label, a figure must stand for ten rows and be over twice the largest. #}
with sums as (
    select
        stored.blocklift_part,
{% for place, name in summed.items() %}
    {% set figure = stored_figure(name, stored_as) %}
        sum({{ figure }}) as sum_{{ place }},
        max(abs({{ figure }})) as largest_{{ place }},
        count(nullif({{ figure }}, 0)) as addends_{{ place }},
{% endfor %}
        count(*) as rows_above
    from {{ table }} as stored
    inner join blocklift_last_rows as odd on stored.blocklift_part = odd.blocklift_part and stored.rowid < odd.last_row
    group by stored.blocklift_part
),

figures as (
    select
        sums.blocklift_part,
        sums.rows_above,
        unnest([
{% for place in summed %}
            {
                'cell': case when list_contains(odd.figured, {{ place }}) then odd.cells[{{ place }}] end,
                'total': sums.sum_{{ place }}, 'largest': sums.largest_{{ place }}, 'addends': sums.addends_{{ place }}
            }{{ "," if not loop.last }}
{% else %}
            { 'cell': cast(null as varchar), 'total': 0, 'largest': 0, 'addends': 0 }
{% endfor %}
        ], recursive := true)
    from sums
    inner join blocklift_last_rows as odd on sums.blocklift_part = odd.blocklift_part
),

readings as (
    select
        *,
        {# A total is often the only figure large enough to show a thousands mark. #}
        [
            {{ as_figure("cell") }},
            try_cast(regexp_replace(cell, '[,\s](\d{3})', '\1', 'g') as double),
            {{ as_figure("regexp_replace(cell, '[.\\s](\\d{3})', '\\1', 'g')") }}
        ] as numbers
    from figures
    where cell is not null
),

matches as (
    select
        blocklift_part,
        coalesce(largest, 0) as largest,
        list_filter(numbers, lambda number: abs(number - total) <= 1e-9 * abs(total))[1] as as_sum,
        list_filter(numbers, lambda number: number = rows_above)[1] as as_count,
        case when as_sum is null then rows_above else addends end as stands_for,
        abs(coalesce(as_sum, as_count)) as figure
    from readings
),

by_file as (
    select
        blocklift_part,
        bool_and(figure is not null) as all_agree,
        bool_or(figure > 1) as any_counts,
        bool_or(stands_for >= 10 and figure > 2 * largest) as any_proves
    from matches
    group by blocklift_part
)

select
    odd.blocklift_part,
    odd.last_row,
    odd.cells,
    case
        when by_file.all_agree and (by_file.any_proves or (odd.blocklift_labelled and by_file.any_counts)) then 'totals'
        when not by_file.all_agree then 'data'
        else 'unproven'
    end as verdict
from blocklift_last_rows as odd
left join by_file on odd.blocklift_part = by_file.blocklift_part
order by odd.last_row
