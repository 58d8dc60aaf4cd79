-- One row per filled cell of a wide table: the item is its column. An empty cell was not shown.
{{ config(materialized="ephemeral") }}
with listed as (
    select
        {% for column in wide.others %}
            {{ identifier(column) }},
        {% endfor %}
        {{ "row_number() over () as voter_id," if wide.numbers_rows }}
        [{% for cell in wide.cells %}{{ as_text(cell) }}{{ ", " if not loop.last }}{% endfor %}] as blocklift_cells
    from {{ ref("wide_votes_source") }}
),

cells as (
    select
        listed.*,
        items.item_id,
        listed.blocklift_cells[cast(items.blocklift_place as integer)] as value
    from listed
    cross join (
        values
        {% for cell in wide.cells %}
            ({{ loop.index }}, {{ literal(cell.name) }}){{ "," if not loop.last }}
        {% endfor %}
    ) as items (blocklift_place, item_id)
)

select
    {% for column in wide.others %}
        {{ identifier(column) }},
    {% endfor %}
    {{ "voter_id," if wide.numbers_rows }}
    cast(item_id as varchar) as item_id,
    value
from cells
where value is not null
