-- One row per text column that cleaning would change. Looking once is cheaper than cleaning in every pass.
-- Labels are few, so only their distinct values are looked at.
{{ config(materialized="table") }}
{% for role in text_roles %}
    {% set cell = cell_of_type("cell", "text") %}
    select {{ loop.index0 }} as role_number
    from (
        select {{ "distinct" if role not in (roles.voter, roles.item) }} {{ role.sql }} as cell
        from {{ ref("votes_with_lookups" if lookups else "votes_source") }}
    ) as cells
    where
        case
            when cell in {{ no_id }} then true
            when {{ is_plain_ascii("cell") }} then false
            else cell is distinct from {{ as_text(cell) }}
        end
    having count(*) > 0
    {{ "union all" if not loop.last }}
{% endfor %}
