-- One row per cell and side: sums over that side's voters, on the label (s of n) and on the other items (x of y).
-- The sides are the block, the rest and, where lift's baseline is not the rest, everyone else.
{% set sums = ["voters", "s", "n"] + voter_products %}
with own as (
    select
        audit_id,
        block_id,
        in_rest,
        label_number,
        cast(voters as double) as voters,
        {% for product in voter_products %}
            sum_{{ product }}
            {%- for factor in product %}{{ (in_events if factor in "st" else in_trials)("", roles) }}{% endfor %}
                as {{ product }},
        {% endfor %}
        selected as s,
        exposed as n
    from {{ ref("voter_sums") }}
    inner join {{ ref("audit_blocks") }} using (slice, grouping_number, block)
    inner join (select block_id, label_number, exposed, selected from {{ ref("contingency") }}) as counts
        using (block_id, label_number)
),

-- What each block adds to a side's totals.
shares as (
    select own.*, sides.side, {{ "sides.side = 'everyone' or " if two_comparisons }}own.in_rest as is_counted
    from own
    cross join (values ('rest'){{ ", ('everyone')" if two_comparisons }}) as sides (side)
),

totals as (
    select
        {% for sum in sums %}
            sum(case when is_counted then {{ sum }} else 0 end) as total_{{ sum }},
        {% endfor %}
        audit_id,
        label_number,
        side
    from shares
    group by audit_id, label_number, side
),

sides as (
    select {{ sums | join(", ") }}, block_id, label_number, 'own' as side
    from own
    union all
    select
        {% for sum in sums %}
            total_{{ sum }} - case when is_counted then {{ sum }} else 0 end as {{ sum }},
        {% endfor %}
        block_id,
        label_number,
        side
    from shares
    inner join totals using (audit_id, label_number, side)
),

all_items as (
    select block_id, side, s as t, n as m, ss as tt, sn as tm, nn as mm
    from sides
    where label_number = 0
)

select
    block_id,
    label_number,
    side,
    voters,
    s,
    n,
    ss,
    sn,
    nn,
    {{ remainder("t", "s") }} as x,
    {{ remainder("m", "n") }} as y,
    tt - 2 * st + ss as xx,
    tm - sm - nt + sn as xy,
    mm - 2 * nm + nn as yy,
    st - ss as sx,
    sm - sn as sy,
    nt - sn as nx,
    nm - nn as ny
from sides
inner join all_items using (block_id, side)
