-- One row per column of text ids that cleaning would change. Looking once is cheaper than cleaning in every pass.
{{ config(materialized="table") }}
{% for name, role in text_ids.items() %}
    select '{{ name }}' as role
    from {{ ref("votes_source") }}
    where
        case
            when {{ role.sql }} in {{ no_id }} then true
            when {{ is_plain_ascii(role.sql) }} then false
            else {{ role.sql }} is distinct from {{ as_text(role) }}
        end
    having count(*) > 0
    {{ "union all" if not loop.last }}
{% endfor %}
