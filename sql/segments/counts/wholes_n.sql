-- One row per label: the sums over everyone searched in round n.
{{ config(materialized="table") }}
select
    *,
    selected / expected as whole_ratio,
    greatest({{ dispersion() }}, 1e-9 * squares / selected) as whole_dispersion
from (select label, {{ sums_of(moments) }} from {{ ref("remaining_" ~ n) }} group by label) as sums
where selected > 0
