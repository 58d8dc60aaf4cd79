-- One row per row of votes that counts, with small integers for its keys. It is stored where reading it costs less
-- than reading the votes again.
{{ config(materialized="table" if stores_coded_votes else "ephemeral") }}
select
    {% for key in ["slice", "stratum", "item"] if key in coded %}
        {{ key }}_codes.code as {{ key }},
    {% endfor %}
    {{ "voter_codes.code as voter" if "voter" in coded else "votes.voter" }},
    {{ "votes.block_0," if blocks_as_written }}
    {{ "votes.period_cell," if roles.period }}
    {{ "votes.exposed," if weighted }}
    {{ "votes.squares," if roles.amount }}
    {{ "votes.selected" if weighted or roles.amount else "cast(votes.selected as integer) as selected" }}
from {{ ref("used_votes") }} as votes
{% for key in ["slice", "stratum"] if key in coded %}
    inner join {{ ref(key ~ "_codes") }} as {{ key }}_codes
        on votes.{{ key }} is not distinct from {{ key }}_codes.{{ key }}
{% endfor %}
{% if item_key[1:] %}
    -- Matching the cells as they are is quicker than making a key of them.
    {% set parts = {} %}
    {% for name in item_key %}{{ parts.update({name: labelled(name, raw_cells)}) or "" }}{% endfor %}
    inner join (
        select descriptions.*, codes.code
        from (
            select *, {{ key_of_item(item_key, cells, parts) }} as item from {{ ref("raw_item_descriptions") }}
        ) as descriptions
        inner join {{ ref("item_codes") }} as codes on descriptions.item = codes.item
    ) as item_codes
        on
            {% for cell in cells.of_items if cell.role %}
                {{ "and " if not loop.first }}votes.{{ cell.name }} is not distinct from item_codes.{{ cell.name }}
            {% endfor %}
            {{ "and votes.item_id = item_codes.item_id" if roles.item }}
{% else %}
    inner join {{ ref("item_codes") }} as item_codes on votes.item = item_codes.item
{% endif %}
{% if "voter" in coded and forms.voter == "text" %}
    -- Hashes are quicker to match than text. Every voter is listed, so the text matters only where two share one.
    inner join (
        select code, hash(voter) as hashed, if(count(*) over (partition by hash(voter)) > 1, voter, null) as twin
        from {{ ref("voter_codes") }}
    ) as voter_codes
        on hash(votes.voter) = voter_codes.hashed and (voter_codes.twin is null or votes.voter = voter_codes.twin)
{% elif "voter" in coded %}
    inner join {{ ref("voter_codes") }} as voter_codes on votes.voter = voter_codes.voter
{% endif %}
