-- One row per trait: whether it is searched by ranges or by single values, and whether it looks like an id.
{{ config(materialized="table") }}
with described as (
    select
        trait,
        count(value) as value_count,
        {{ total_where("voters", "value is not null") }} as with_value,
        {{ total_where("voters", "number is not null") }} as with_number,
        {{ total("voters") }} as all_voters,
        -- A leading zero marks a code, such as a postcode.
        bool_and(is_gap or (number is not null and not regexp_matches(value, '^0[0-9]'))) as is_numeric,
        count(distinct number) as numbers,
        bool_and(number = floor(number)) and max(number) - min(number) < 2 * count(number) as is_serial
    from {{ ref("trait_values") }}
    group by trait
)

select
    trait,
    [{% for trait in traits %}{{ literal(trait.name) }}{{ ", " if not loop.last }}{% endfor %}][trait + 1] as name,
    [{% for trait in traits %}{{ literal(trait.term) }}{{ ", " if not loop.last }}{% endfor %}][trait + 1] as term,
    value_count,
    is_numeric and numbers > 2 as is_range,
    is_numeric and numbers = value_count as is_plain_number,
    with_number > 0.9 * with_value and not is_numeric and numbers > {{ search.bins }} as is_nearly_numeric,
    all_voters - case when is_range then with_number else with_value end as without_value,
    (not is_range and value_count > {{ search.most_values }})
    or (value_count > {{ search.steps }} and value_count > 0.9 * with_value and (is_serial or not is_range)) as is_id
from described
