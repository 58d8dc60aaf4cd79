-- One row per column of labels that cleaning would change: untidy_columns, for a database.
{{ config(materialized="table") }}
{% for role in text_roles %}
    select {{ loop.index0 }} as role_number
    from (
        select {{ role.sql }} as cell, count(*) as row_count
        from {{ ref("votes_with_lookups" if lookups else "votes_source") }}
        group by 1
    ) as cells
    -- Naming the count keeps the planner from testing every row before it groups them.
    where
        case
            when row_count > 0
                then cell in {{ no_id }} or cell is distinct from {{ as_text(cell_of_type("cell", "text")) }}
        end
    having count(*) > 0
    {{ "union all" if not loop.last }}
{% endfor %}
