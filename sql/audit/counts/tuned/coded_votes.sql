-- One row per row of votes that counts, with small integers for its keys. It is stored where reading it costs less
-- than reading the votes again.
{{ config(materialized="table" if stores_coded_votes else "ephemeral") }}
select
    {% for key in ["slice", "stratum", "item"] if key in coded %}
        {{ key }}_codes.code as {{ key }},
    {% endfor %}
    {{ "voter_codes.code as voter" if "voter" in coded else "votes.voter" }},
    {{ "votes.block_0," if blocks_as_written }}
    {{ "votes.exposed," if weighted }}
    {{ "votes.squares," if roles.amount }}
    {{ "votes.selected" if weighted or roles.amount else "cast(votes.selected as integer) as selected" }}
from {{ ref("used_votes") }} as votes
{% for key in ["slice", "stratum", "item", "voter"] if key in coded %}
    inner join {{ ref(key ~ "_codes") }} as {{ key }}_codes
        {% if key == "voter" and voters_differ_in_hash %}
            on hash(votes.voter) = hash(voter_codes.voter)
        {% else %}
            on votes.{{ key }} {{ "is not distinct from" if key in raw_cells else "=" }} {{ key }}_codes.{{ key }}
        {% endif %}
{% endfor %}
