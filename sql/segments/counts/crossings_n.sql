-- One row per label and candidate segment of round n: a condition in each slot, or 0 in an empty one.
-- Bins become conditions one slot at a time, which is far less work than all at once.
{{ config(materialized="ephemeral") }}
with covers as (
    select trait, unnest(generate_series(low_bin, high_bin)) as bin, condition_number
    from {{ ref("trait_conditions") }}
    union all
    select -1 as trait, 0 as bin, 0 as condition_number
),

cells as (
    select label, {{ numbered("bin", traits) }} {{ sums_of(moments) }}
    from {{ ref("remaining_" ~ n) }}
    group by all
),

crossed_0 as (
    select
        label,
        trait_set,
        {% for slot in slots %}
            {{ on_trait("slot_" ~ slot, "bin", traits) }} as part_{{ slot }},
        {% endfor %}
        {{ sums_of(moments) }}
    from cells
    cross join {{ ref("trait_sets") }}
    group by all
),

{% for filled in slots %}
    crossed_{{ filled + 1 }} as (
        select
            label,
            trait_set,
            {% for slot in slots %}
                {{ "condition_number as " if slot == filled }}part_{{ slot }},
            {% endfor %}
            {{ sums_of(moments) }}
        from crossed_{{ filled }}
        inner join {{ ref("trait_sets") }} using (trait_set)
        inner join covers on slot_{{ filled }} = covers.trait and part_{{ filled }} = covers.bin
        group by all
        {% if loop.last %}
            having sum(tested) >= {{ settings.min_voters }}
        {% endif %}
    ){{ "," if not loop.last }}
{% endfor %}

select * from crossed_{{ slots | length }}
