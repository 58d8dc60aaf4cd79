-- One row per item shown, in voter order. A fixed-size ballot selects the items of highest utility; on a free-size
-- ballot, utility shifts the log odds of selecting each.
{% set vote = ["voter_id", "ballot", "place"] %}
with liked as (
    select
        voter_id,
        ballot,
        place,
        item_id,
        stratum,
        randomness,
        {{ scenario.appeal }} * (appeal - 0.5) + activity
        {% if scenario.blocks | selectattr("preference") | list %}
            + preference * len(list_intersect(targets, attributes)) / greatest(len(targets), 1)
        {% endif %}
        {% if scenario.taste %}
            + {{ scenario.taste }} * coalesce(list_sum(list_transform(
                attributes, lambda number: {{ normal(seed, "taste", ["voter_id", "number"]) }}
            )), 0)
        {% endif %}
        {% if scenario.stratum_gap %}
            + {{ scenario.stratum_gap }} * (stratum - 1.5)
        {% endif %}
            as utility
    from {{ ref("shown") }}
)

select
    voter_id,
    item_id,
    {{ "stratum," if scenario.stratum_gap is not none }}
    {% if scenario.base_rate %}
        cast(
            {{ uniform(seed, "select", vote) }}
            < 1 / (1 + exp(-utility) * (1 - {{ scenario.base_rate }}) / {{ scenario.base_rate }}) as integer
        ) as selected
    {% else %}
        cast(row_number() over (
            partition by voter_id, ballot
            order by utility + randomness * 0.3 * {{ normal(seed, "noise", vote) }} desc, place asc
        ) <= {{ scenario.selections }} as integer) as selected
    {% endif %}
from liked
order by voter_id, ballot, place
