-- One row per reason why `impact` is not complete.
{% set most = limits.funding_pairs if roles.item_cost else limits.impact_pairs %}
{{ check("impact_left_out", "warning", count="pairs", message=literal(
    "Pairs of a block and an item. That is over {:,}, too many to rank, so `impact` is empty.".format(most)
)) }}
from {{ ref("impact_size") }}
where pairs > {{ most }}
{% if roles.item_cost %}
    union all
    {{ check("impact_left_out", "warning", count="count(*)", message=literal(
        "Blocks that `impact` leaves out, because the budget was not spent in %d rounds." % limits.funding_rounds
        ~ " The costs span too many powers of ten: round the smallest ones to 0, or leave those items out."
    )) }}
    from (select distinct slice, grouping_number, block from {{ ref("rank_changes") }} where not is_settled) as blocks
    having count(*) > 0
{% endif %}
