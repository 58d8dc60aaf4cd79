-- One row per block and label, which is a cell: its 2x2 table against the rest, and everyone's counts.
{{ config(materialized="table") }}
{% set summed = "sum" if is_stratified else "" %}
with own as (
    select
        audit_id,
        block_id,
        in_rest,
        label_number,
        {{ summed }}(exposed) as exposed,
        {{ summed }}(selected) as selected,
        {{ summed }}(expected) as expected_by_item
    from {{ ref("stratum_totals") }}
    {{ "group by audit_id, block_id, in_rest, label_number" if summed }}
),

totals as (
    select
        audit_id,
        label_number,
        sum(exposed) as global_exposed,
        sum(selected) as global_selected,
        {{ sum_of_rest("exposed") }} as total_exposed,
        {{ sum_of_rest("selected") }} as total_selected,
        {{ sum_of_rest("expected_by_item") }} as total_expected
    from own
    group by audit_id, label_number
)

select
    audit_id,
    block_id,
    in_rest,
    label_number,
    exposed,
    selected,
    {{ without_own("total_exposed", "exposed") }} as rest_exposed,
    {{ without_own("total_selected", "selected") }} as rest_selected,
    global_exposed,
    global_selected,
    expected_by_item,
    {{ without_own("total_expected", "expected_by_item") }} as rest_expected
from own
inner join totals using (audit_id, label_number)
