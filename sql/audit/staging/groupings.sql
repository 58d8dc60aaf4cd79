-- One row per way of dividing the voters: each block column, then each placebo shuffle of each.
{{ config(materialized="ephemeral") }}
{% if grouping_count == 1 %}
    select 0 as grouping_number
{% else %}
    select cast(place as integer) as grouping_number
    from (select unnest(generate_series(0, {{ grouping_count - 1 }})) as place) as places
{% endif %}
