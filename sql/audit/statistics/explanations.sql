-- One row per tested cell: what, besides a preference, lies behind its gap, and which of those explains the most.
with compared as (
    select
        tests.*,
        plain.own_rate as plain_rate,
        plain.other_rate as plain_other_rate,
        coalesce(matched.own_rate, plain.own_rate) as same_items_rate,
        coalesce(matched.other_rate, plain.other_rate) as same_items_other_rate,
        case when plain.own_rate > plain.other_rate then 1 else -1 end as way
    from {{ ref("tests_0") }} as tests
    inner join {{ ref("odds_ratios") }} as plain
        on tests.block_id = plain.block_id and tests.label_number = plain.label_number
    left join {{ ref("contrasts_0") }} as matched
        on tests.block_id = matched.block_id and tests.label_number = matched.label_number and matched.is_label
),

-- Each in log odds, counted in the direction of the plain gap.
parts as (
    select
        *,
        case when label_number = 0 then 0 when way = 1 then high_shift else -low_shift end as activity_part,
        way * (
            {{ log_odds_of_rate("plain_rate", "weight") }} - {{ log_odds_of_rate("plain_other_rate", "weight") }}
            - {{ log_odds_of_rate("same_items_rate", "weight") }}
            + {{ log_odds_of_rate("same_items_other_rate", "weight") }}
        ) as mix_part,
        case when way = 1 then peer_high else -peer_low end as peer_part,
        {{ strength("plain_rate", "plain_other_rate", "one_count") }} as plain_strength
    from compared
)

select
    block_id,
    label_number,
    own_rate as matched_rate,
    {% for name, value in {
        "activity_ratio": "activity_ratio",
        "mix_ratio": "plain_rate * same_items_other_rate / nullif(plain_other_rate * same_items_rate, 0)",
        "peer_ratio": "1 / (other_rate + (1 - other_rate) * exp(-(peer_low + peer_high) / 2))",
    }.items() %}
        {{ clip("coalesce(" ~ value ~ ", 1)", "0.01e0", 100) }} as {{ name }},
    {% endfor %}
    case
        when not {{ reaches("plain_strength", "inconclusive") }} then null
        when greatest(activity_part, mix_part, peer_part) < 1e-9 then null
        when activity_part >= greatest(mix_part, peer_part) - 1e-9 then 'activity'
        when mix_part >= peer_part - 1e-9 then 'item_mix'
        else 'peers'
    end as explanation,
    -- Without the items' part of the variance, the gap would be two standard errors or more.
    item_share > 0.5e0 + 1e-9 and z * z >= 4 * (1 - item_share) as rests_on_items
from parts
