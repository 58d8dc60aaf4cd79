-- One row per combination of labels whose greatest row sums up others within a part of the table.
{{ config(materialized="table") }}
{% set figures = range(tally.figures | length) %}
{% set same_part = "over (partition by way, part)" %}
with parts as (
    select
        tallies.*,
        ways.way,
        case ways.way
            {% for keys in tally.groupings %}
                when {{ loop.index }} then {{ tally_key(tally, keys) }}
            {% endfor %}
        end as part
    from {{ ref("tallies") }} as tallies
    cross join (
        values {% for _ in tally.groupings %}({{ loop.index }}){{ ", " if not loop.last }}{% endfor %}
    ) as ways (way)
),

balanced as (
    select
        *,
        sum(row_count) {{ same_part }} as part_rows,
        sum(kept_rows) {{ same_part }} as part_kept_rows,
        {% for figure in figures %}
            {{ is_equal("2 * top_" ~ figure, "sum(sum_" ~ figure ~ ") " ~ same_part) }} {{ "and" if not loop.last }}
        {% endfor %}
            as is_half
    from parts
),

-- Chance makes a few parts add up. A table with subtotals has one in every part.
ways as (
    select way
    from (
        select way, max(part_rows) as part_rows, max(case when is_half then 1 else 0 end) as adds_up
        from balanced
        group by way, part
    ) as tested
    where part_rows > 1
    group by way
    having min(adds_up) = 1 and max(part_rows) > 2
),

-- "north Total" is in a part of its own, but is the label of the rows that it sums up, with a word or two more.
named as (
    {% for key in range(tally.keys | length) %}
        select own.labels, others.row_count + 1 as part_rows, others.kept_rows + own.kept_rows as part_kept_rows
        from (
            select
                tallies.*,
                case cuts.cut
                    {% for words in ["^[^ ]+ ", "^[^ ]+ [^ ]+ ", " [^ ]+$", " [^ ]+ [^ ]+$"] %}
                        when {{ loop.index }} then regexp_replace(tallies.blocklift_key_{{ key }}, '{{ words }}', '')
                    {% endfor %}
                end as stem
            from {{ ref("tallies") }} as tallies
            cross join (values (1), (2), (3), (4)) as cuts (cut)
            where tallies.row_count = 1 and strpos(tallies.blocklift_key_{{ key }}, ' ') > 0
        ) as own
        inner join (
            select
                {% for figure in figures %}
                    sum(sum_{{ figure }}) as sum_{{ figure }},
                {% endfor %}
                sum(row_count) as row_count,
                sum(kept_rows) as kept_rows,
                blocklift_key_{{ key }} as label,
                blocklift_slice
            from {{ ref("tallies") }}
            group by blocklift_key_{{ key }}, blocklift_slice
        ) as others
            on
                own.blocklift_slice = others.blocklift_slice and own.stem = others.label
                {% for figure in figures %}
                    and cast(own.top_{{ figure }} as real) = cast(others.sum_{{ figure }} as real)
                {% endfor %}
        where others.label <> '' and own.blocklift_key_{{ key }} <> others.label
        union all
    {% endfor %}
    select labels, part_rows, part_kept_rows
    from balanced
    where is_half and way in (select ways.way from ways)
)

select labels, max(part_rows) as part_rows, max(part_kept_rows) as part_kept_rows
from named
inner join {{ ref("tallies") }} using (labels)
-- Two equal rows are data, unless one says otherwise.
where part_rows > 2 or (is_named and row_count = 1)
group by labels
