-- One row per text column that cleaning would change. Looking once is cheaper than cleaning in every pass.
-- Only distinct values are looked at. The voters' come from their list, where that has them as they are written.
{{ config(materialized="table") }}
{% for role in text_roles %}
    select {{ loop.index0 }} as role_number
    from (
        {% if is_listed %}
            select voter as cell from {{ ref("votes_by_voter") }}
        {% else %}
            select {{ "distinct" if role != roles.voter }} {{ role.sql }} as cell
            from {{ ref("votes_with_lookups" if lookups else "votes_source") }}
        {% endif %}
    ) as cells
    where
        case
            when cell in {{ no_id }} then true
            when {{ is_plain_ascii("cell") }} then false
            else cell is distinct from {{ as_text(cell_of_type("cell", "text")) }}
        end
    having count(*) > 0
    {{ "union all" if not loop.last }}
{% endfor %}
