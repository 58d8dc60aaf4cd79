-- One row per trait and value, read as a number just as an expression would read it.
{{ config(materialized="table") }}
{% for trait in traits %}
    select
        {{ loop.index0 }} as trait,
        value,
        voters,
        {{ as_number(trait.cell) if trait.may_be_number else "cast(null as double)" }} as number,
        {{ is_missing(trait.cell) }} as is_gap
    from (
        select trait_{{ loop.index0 }} as value, sum(voters) as voters
        from {{ ref("segment_voters") }}
        group by value
    ) as counted
    {{ "union all" if not loop.last }}
{% endfor %}
