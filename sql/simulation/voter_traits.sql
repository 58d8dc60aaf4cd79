-- One row per voter: the habits of its block, and how many ballots it fills in.
{{ config(materialized="table") }}
with listed as (
    {% for block in scenario.blocks %}
        select
            {{ scenario.blocks[:loop.index0] | sum(attribute="voters") }} + range + 1 as voter_id,
            {{ literal(block.name) }} as block,
            {{ places_in(scenario.attribute_names, block.targets) }} as targets,
            {% for habit in ["preference", "randomness", "activity", "popular_share", "first_stratum_share"] %}
                {{ literal(block[habit]) }} as {{ habit }}{{ "," if not loop.last }}
            {% endfor %}
        from range({{ block.voters }})
        {{ "union all" if not loop.last }}
    {% endfor %}
)

select
    *,
    greatest(1, cast(
        {{ scenario.ballots }} * exp({{ scenario.ballot_spread }} * {{ normal(seed, "ballots", ["voter_id"]) }})
        as bigint
    )) as ballots
from listed
