-- One row per fault in the blocks. It needs no counts, so a wrong block column is refused before any are made.
{{ config(materialized="table") }}
{% set source = (sources.voters or sources.votes).name %}
{{ check("voter_in_two_blocks", "error", count="sum(split_voters)",
    message=literal(source ~ ": in column ") ~ " || " ~ quoted("block_column")
    ~ (" || ', a voter is in two blocks' || " if is_published else " || ', voter ' || min(split_example) || ")
    ~ literal(". Give each voter one block; or set paired, to compare each voter with itself; or use slice_by, if"
    ~ " voters change blocks over time.")
) }}
from {{ ref("blocks") }}
where split_voters > 0
group by block_column
union all
{{ too_many_blocks(sources, "block_column", "block", limits) }}
from {{ ref("blocks") }}
group by block_column
having
    count(*) > {{ limits.blocks }}
    {% if not settings.independent_rows %}
        or (count(*) > {{ limits.lone_voter_blocks }} and max(voters) = 1)
    {% endif %}
union all
{{ differing_in_case("blocks_differing_in_case", "Blocks", "block") }}
from {{ ref("blocks") }}
group by block_column, {{ likeness("block") }}
having count(*) > 1
{% if roles.voter_pool %}
    {% set pool_is_voter = roles.voter_pool.sql == (roles.voters_key or roles.voter).sql %}
    union all
    {{ in_two("voter_in_two_pools", rows=ref("voter_rows"), key="voter", column="voter_pool",
        lead=source ~ ': in column "' ~ roles.voter_pool.name ~ '", '
        ~ ("a voter has two values" if is_published else "voter "),
        mend="Give each voter one value of eligible_by.", shows_example=not is_published) }}
    union all
    {{ check("voters_with_no_items", "warning", count="count(distinct voter)",
        message=literal('Voters who saw nothing, because no item has their "' ~ roles.voter_pool.name ~ '"')
        ~ ("" if pool_is_voter else " || ', such as ' || " ~ quoted("min(voter_pool)")) ~ " || '.'"
    ) }}
    from {{ ref("voter_rows") }}
    where voter_pool not in (select pool from {{ ref("pools") }})
    having count(*) > 0
{% endif %}
{% if sources.voters %}
    union all
    {{ check("voters_without_id", "warning", count="count(*)",
        message=literal("Rows of " ~ source ~ ' whose "' ~ roles.voters_key.name ~ '" is empty, or is not a whole number'
        ~ " where the votes have whole numbers. They match no vote.")
    ) }}
    from {{ ref("voter_rows") }}
    where voter is null
    having count(*) > 0
{% endif %}
{% if settings.paired %}
    union all
    {{ check("no_pairs", "error", count=0, message=literal("paired: no voter is in more than one block, so none can be"
        ~ " compared with itself. Check voter and block, or leave paired out.")) }}
    from {{ ref("stated_membership") }}
    having count(*) > 0 and count(distinct {{ pair_of("voter") }}) = count(*)
{% endif %}
{% for lookup in lookups %}
    union all
    {{ check("where_is_ambiguous", "error", count=0, message=literal(
        "where: " ~ sources[lookup].name ~ " has several values of "
        ~ lookups[lookup] | map(attribute="sql") | join(" or ") ~ " for one id, so it isn't clear which to test."
        ~ " Use a column that has one value for each, or list them in a cell."
    )) }}
    from {{ ref(lookup ~ "_lookup") }}
    having count(*) > count(distinct blocklift_{{ lookup }})
{% endfor %}
