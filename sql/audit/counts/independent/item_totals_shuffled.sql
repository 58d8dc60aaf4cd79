-- One row per grouping, block and item. Every exposure is a voter, so a placebo deals blocks out among exposures.
{{ config(materialized="table") }}
with observed as (
    select *
    from {{ ref("row_totals") }}
    where {{ is_used("fate") }} and exposed > 0 and {{ has_no_error(ref("input_checks")) }}
),

exposures as (
    select
        observed.*,
        unnest(generate_series(1, observed.exposed)) as copy_number
    from observed
),

shuffles as (
    select unnest(generate_series(1, {{ settings.placebo }})) as shuffle
),

dealt as (
    select
        exposures.slice,
        exposures.stratum,
        exposures.block,
        exposures.item,
        cast(exposures.grouping_number + shuffles.shuffle * {{ roles.block | length }} as integer) as grouping_number,
        case when exposures.copy_number <= exposures.selected then 1 else 0 end as selected,
        {{ shuffle_key("shuffle", compound_key(["stratum", "block", "item", "copy_number"])) }} as lot
    from exposures
    cross join shuffles
),

seated as (
    select
        *,
        row_number() over (partition by slice, grouping_number order by block) as block_seat,
        row_number() over (partition by slice, grouping_number order by lot) as exposure_seat
    from dealt
)

select
    shown.slice,
    shown.grouping_number,
    shown.stratum,
    dealt_to.block,
    shown.item,
    count(*) as exposed,
    {{ total("shown.selected") }} as selected
from seated as shown
inner join seated as dealt_to
    on
        shown.slice = dealt_to.slice
        and shown.grouping_number = dealt_to.grouping_number
        and shown.exposure_seat = dealt_to.block_seat
group by shown.slice, shown.grouping_number, shown.stratum, dealt_to.block, shown.item
union all
select
    slice,
    grouping_number,
    stratum,
    block,
    item,
    exposed,
    selected
from observed
