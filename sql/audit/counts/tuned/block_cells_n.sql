-- One row per way that a block is written in block column {{ n }} of the votes, with its label.
{{ config(materialized="table") }}
{% set cell = "block_" ~ n %}
select {{ cell }} as cell, {{ as_label(raw_cells[cell], no_id) if cell in raw_cells else cell }} as label
from (select distinct {{ cell }} from {{ ref("votes_by_voter") }}) as different
