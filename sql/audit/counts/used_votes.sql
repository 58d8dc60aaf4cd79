-- One row per row of votes that counts, for the voters being counted.
{{ config(materialized="ephemeral") }}
select
    slice,
    voter,
    {{ word_keys | join(", ") }},
    exposed,
    selected
from {{ ref("votes") }}
where
    {{ "true" if every_row_is_used else is_used("fate") }}
    {{ "and " ~ in_part(voter_range) if voter_range != (none, none) }}
