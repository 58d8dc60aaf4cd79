-- One row per cell and stratum that it shares with the rest: the 2x2 table there.
{{ config(materialized="ephemeral") }}
with tables as (
    {% if is_stratified %}
        {% set same_label = " over (partition by audit_id, stratum, label_number)" %}
        select
            block_id,
            label_number,
            stratum,
            exposed,
            selected,
            {{ without_own(sum_of_rest("exposed") ~ same_label, "exposed") }} as rest_exposed,
            {{ without_own(sum_of_rest("selected") ~ same_label, "selected") }} as rest_selected
        from {{ ref("stratum_totals") }}
    {% else %}
        select block_id, label_number, exposed, selected, rest_exposed, rest_selected
        from {{ ref("contingency") }}
    {% endif %}
)

select *, exposed + rest_exposed as size
from tables
where rest_exposed > 0
