-- A few of the values behind the error named `failed`. It reads the source again, so it runs only after an error.
with found as (
    select
        'cell' as side,
        {{ failed.removeprefix("unreadable_") if failed.startswith("unreadable_") else "label" }}_text as example
    from {{ ref("scored_rows") }}
    where {{ "outcome = " ~ outcome(failed) if failed in ("unreadable_score", "unreadable_count") else "kept" }}
)

{{ commonest_examples("found") }}
