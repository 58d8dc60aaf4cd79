-- One row: what was counted, and how many results of each sort there are, over all slices.
with counted as (
    select {{ total("exposed") }} as exposed, {{ ratio("sum(sum_selected)", "sum(exposed)") }} as rate
    from {{ ref("block_totals") }}
    where grouping_number = 0
),

voters as (
    select {{ total("voters") }} as voters from {{ ref("voter_sums") }}
    where label_number = 0 and grouping_number = 0
),

cells as (
    select
        {% for kind in ["attribute", "cluster", "block"] %}
            count(case when kind = '{{ kind }}' then 1 end) as {{ kind }}_cells,
        {% endfor %}
        count(case when kind = 'block' and voters = 1 then 1 end) as lone_voters,
        count(case when reason_code = 'finding' then 1 end) as findings
    from {{ ref("verdicts") }}
    where grouping_number < {{ roles.block | length }}
)

select * from counted
cross join voters
cross join cells
