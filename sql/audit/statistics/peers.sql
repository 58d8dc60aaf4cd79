-- One row per cell with peers: how far the typical other block leans towards the label, beyond the pooled rest.
-- Without it, one biased block that casts most of the votes would make all the others look biased the other way.
{{ config(materialized="table") }}
{% set widest = 5 %}
{% macro lean(side) -%}
    {{ log_odds(side ~ "s", side ~ "n") }} - {{ log_odds(side ~ "e", side ~ "n") }}
    - {{ log_odds("(" ~ side ~ "all_s - " ~ side ~ "s)", "(" ~ side ~ "all_n - " ~ side ~ "n)") }}
    + {{ log_odds("(" ~ side ~ "all_e - " ~ side ~ "e)", "(" ~ side ~ "all_n - " ~ side ~ "n)") }}
{%- endmacro %}
with cells as (
    select
        audit_id,
        block_id,
        label_number,
        exposed as n,
        selected as s,
        expected_by_item as e,
        rest_exposed as rest_n,
        rest_selected as rest_s,
        rest_expected as rest_e
    from {{ ref("contingency") }}
    {% if references %}
        -- A reference is trusted, so there are no peers to allow for.
        where block_id in (select free.block_id from {{ ref("audit_blocks") }} as free where free.reference is null)
    {% endif %}
),

all_items as (
    select
        block_id,
        n as all_n,
        s as all_s,
        e as all_e,
        rest_n as rest_all_n,
        rest_s as rest_all_s,
        rest_e as rest_all_e
    from cells
    where label_number = 0
),

-- A lean is the log odds of selecting against those expected, on the label less on the other items.
-- Every block with five expected votes of each outcome weighs the same, however large it is.
leans as (
    select
        audit_id,
        block_id,
        label_number,
        {{ lean("") }} as lean,
        {{ lean("rest_") }} as rest_lean,
        greatest(least(e, n - e, {{ widest }}), 0) as width
    from cells
    inner join all_items using (block_id)
),

-- Blocks are laid end to end by lean, and each looks up the one that covers the middle of the others. Two sorts
-- do this for every block at once, where a self-join would grow with the square of their number.
laid_out as (
    select
        *,
        {% for name, term in {"width": "width", "leans": "width * lean", "squares": "width * lean * lean"}.items() %}
            sum({{ term }}) over (partition by audit_id, label_number) - {{ term }} as others_{{ name }},
        {% endfor %}
        sum(width) over (
            partition by audit_id, label_number order by lean, block_id rows between unbounded preceding and current row
        ) as ends_at
    from leans
),

-- The middle of the others lies before the block, or else one steps over it. On its very edge, both hold.
-- A middle between two blocks has a lower and an upper median, so each end is marked twice, a hair apart.
marks as (
    select
        audit_id,
        block_id,
        label_number,
        lean,
        rest_lean,
        nudge,
        (others_squares - 2 * rest_lean * others_leans) / nullif(others_width, 0) + rest_lean * rest_lean as spread,
        case when nudge = 0 then others_width / 2 + steps * width else ends_at - nudge * 1e-9 end as mark
    from laid_out
    cross join (values (0, 0), (0, 1), (-1, 0), (1, 0)) as kinds (nudge, steps)
    where case
        -- Only blocks near the middle can cover it.
        when nudge <> 0 then abs(ends_at - others_width / 2) < {{ 2 * widest + 1 }}
        when others_width <= 1e-8 then false
        when steps = 0 then others_width / 2 - 1e-9 < ends_at - width
        else others_width / 2 + 1e-9 >= ends_at - width
    end
),

medians as (
    select
        {% for name, nudge in {"lower_median": -1, "upper_median": 1}.items() %}
            min(case when nudge = {{ nudge }} then lean end) over (
                partition by audit_id, label_number order by mark desc rows between unbounded preceding and current row
            ) - rest_lean as {{ name }},
        {% endfor %}
        block_id,
        label_number,
        nudge,
        spread
    from marks
)

select
    block_id,
    label_number,
    min(lower_median) as peer_low,
    max(upper_median) as peer_high,
    -- The mean square of the other blocks' leans from the pooled rest's.
    max(spread) as peer_spread
from medians
where nudge = 0
group by block_id, label_number
