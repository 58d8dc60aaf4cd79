-- One row per slate that the other half confirmed, and item. From here on it belongs to all voters.
select slates.* replace (cast(null as integer) as half)
from {{ ref("slates_" ~ tested_round) }} as slates
inner join {{ ref("slate_tests") }} using (slate)
where ln_p_value <= ln({{ literal(settings.alpha) }})
