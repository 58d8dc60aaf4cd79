-- One row per profile still searched in round n. Once a winner's voters are out, its subsets, supersets and shifted
-- cuts have nothing left to find. A label with no winner is finished.
{{ config(materialized="ephemeral") }}
{% if n == 1 %}
    select * from {{ ref("profile_sums") }}
{% else %}
    select earlier.*
    from {{ ref("remaining_" ~ (n - 1)) }} as earlier
    inner join {{ ref("winners_" ~ (n - 1)) }} as winners on earlier.label = winners.label
    where not {{ is_inside("winners", traits) }}
{% endif %}
