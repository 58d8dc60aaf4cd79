-- One row per voter in a group. A group that shares half of the smaller one's members with a stronger group is that
-- group again. Any other voter in two stays in the stronger.
{{ config(materialized="table") }}
with joined as (
    select * from {{ ref("slate_matches_" ~ final_round) }}
    where is_member
),

slates as (
    select
        slate,
        count(*) as members,
        row_number() over (order by {{ steady("sum(fit)") }} desc, slate asc) as place
    from joined
    group by slate
    having count(*) >= 2
),

placed as (
    select * from joined inner join slates using (slate)
),

repeats as (
    select weaker.slate
    from placed as weaker
    inner join placed as stronger on weaker.voter_number = stronger.voter_number and weaker.place > stronger.place
    group by weaker.slate, stronger.slate, weaker.members, stronger.members
    having 2 * count(*) >= least(weaker.members, stronger.members)
)

select slate, electorate, voter_number, shown, taken
from placed
where slate not in (select repeats.slate from repeats)
qualify row_number() over (partition by voter_number order by place) = 1
