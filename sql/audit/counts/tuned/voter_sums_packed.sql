-- The portable voter_sums without its fan-out: adding an item's words counts all of its labels at once.
-- A lane is wide enough for the busiest voter's total, so no lane carries into the next and the counts are exact.
{{ config(materialized="table") }}
{% set lanes = {"s": "s_#", "n": "n_#", "t": "s_0", "m": "n_0"} %}
-- Selections are summed apart from exposures, over their own few rows, which takes half the time of summing both.
with
{% for step, sum, amount in [("exposures", "n", "exposed"), ("selections", "s", "selected")] %}
    {{ step }} as (
        select
            {{ "votes.slice," if roles.slice_by }}
            {% for word in range(packing.words) %}
                cast(sum(words.word_{{ word }}{{ " * votes." ~ amount if weighted }}) as bigint)
                    as {{ sum }}_{{ word }},
            {% endfor %}
            votes.voter
        from {{ ref("used_votes") }} as votes
        inner join {{ ref("item_words") }} as words on votes.item = words.item
        {{ "where votes.selected > 0" if sum == "s" }}
        group by all
    ),
{% endfor %}

packed as (
    select
        {% for word in range(packing.words) %}
            coalesce(selections.s_{{ word }}, 0) as s_{{ word }},
        {% endfor %}
        exposures.*
    from exposures
    left join selections
        on exposures.voter = selections.voter {{ "and exposures.slice = selections.slice" if roles.slice_by }}
),

members as (
    select * from {{ ref("numbered_membership") }}
    where {{ in_part(voter_range) }}
),

unpacked as (
    select
        {{ "packed.slice," if roles.slice_by }}
        {{ "groupings.grouping_number," if several_groupings }}
        {% for label in range(packing.labels) %}
            {% for sum in ["n", "s"] %}
                cast(
                    (packed.{{ sum }}_{{ label // packing.lanes }} >> {{ label % packing.lanes * packing.bits }})
                    & {{ 2 ** packing.bits - 1 }} as double
                ) as {{ sum }}_{{ label }},
            {% endfor %}
        {% endfor %}
        coalesce(membership.block_number, 0) as block_number
    from packed
    {{ join_blocks("packed", ref("groupings") if several_groupings, "members") }}
),

-- Labels stay side by side until the voters are summed: only then are there few rows to turn.
sums as (
    select
        {{ "slice," if roles.slice_by }}
        {{ "grouping_number," if several_groupings }}
        {% for product in voter_products + ["voters"] %}
            {% set term = "least(n_#, 1)" if product == "voters" else lanes[product[0]] ~ " * " ~ lanes[product[1]] %}
            [
                {% for label in range(packing.labels) %}
                    sum({{ term | replace("#", label) }}){{ "," if not loop.last }}
                {% endfor %}
            ] as {{ product }},
        {% endfor %}
        block_number
    from unpacked
    group by all
)

select
    {{ "sums.slice" if roles.slice_by else "''" }} as slice,
    {{ "sums.grouping_number" if several_groupings else 0 }} as grouping_number,
    block_numbers.block,
    cast(labels.range as integer) as label_number,
    {% for product in voter_products %}
        sums.{{ product }}[labels.range + 1] as sum_{{ product }},
    {% endfor %}
    cast(sums.voters[labels.range + 1] as bigint) as voters
from sums
inner join {{ ref("block_numbers") }} as block_numbers on sums.block_number = block_numbers.block_number
cross join range({{ packing.labels }}) as labels
where sums.voters[labels.range + 1] > 0
