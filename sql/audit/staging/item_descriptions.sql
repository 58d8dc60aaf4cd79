-- One row per item and way that the votes describe it.
{{ config(materialized="table" if coded else "ephemeral") }}
select distinct {{ describing_cells(roles, attribute_cells) }}
from {{ ref("used_votes") }}
