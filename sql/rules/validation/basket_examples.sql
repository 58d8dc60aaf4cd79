-- A few of the counts that can't be read. It reads the source again, so it runs only after an error.
with found as (
    select
        'cell' as side,
        count_text as example
    from {{ ref("basket_rows") }}
    where fate = {{ basket_fate("unreadable_count") }}
)

{{ commonest_examples("found") }}
