-- One row per sign that a rate per row is not the answer per voter, which is usually what an experiment asks.
{{ config(materialized="table") }}
{% set severity = "note" if roles.attribute or roles.cluster else "warning" %}
{% if independent_rows or paired or settings.selections_only %}
    {{ no_checks() }}
{% else %}
    with voter_counts as (
        select slice, grouping_number, block, sum(voters) as voters from {{ ref("voter_sums") }}
        where label_number = 0 and grouping_number < {{ roles.block | length }}
        group by slice, grouping_number, block
    ),

    sums as (
        select slice, grouping_number, block, sum(exposed) as exposed, sum(sum_selected) as selected
        from {{ ref("block_totals") }}
        group by slice, grouping_number, block
    ),

    sides as (
        select
            {% for sum in ["voters", "exposed", "selected"] %}
                cast({{ sum }} as double) as {{ sum }},
                cast(
                    sum(case when in_rest then {{ sum }} else 0 end) over (partition by slice, grouping_number)
                    - case when in_rest then {{ sum }} else 0 end as double
                ) as rest_{{ sum }},
            {% endfor %}
            slice,
            grouping_number,
            block
        from voter_counts
        inner join sums using (slice, grouping_number, block)
        inner join {{ ref("audit_blocks") }} using (slice, grouping_number, block)
    ),

    ratios as (
        select
            *,
            {{ ratio("selected * rest_exposed", "exposed * rest_selected") }} as per_row,
            {{ ratio("selected * rest_voters", "voters * rest_selected") }} as per_voter
        from sides
        where block <> ''
    ),

    -- Gaps of a percent or two change sign for no reason worth a warning.
    reversals as (
        select
            *,
            row_number() over (order by -floor(per_voter * 1e7 + 0.5e0), slice, grouping_number, block) as place
        from ratios
        where (per_row > 1.02e0 and per_voter < 1 / 1.02e0) or (per_row < 1 / 1.02e0 and per_voter > 1.02e0)
    )

    {{ check("per_voter_reverses", severity, count=0, message=
        literal("Per " ~ words.voter ~ ", a gap points the other way: ")
        ~ " || " ~ with_column(for_block_column(words.blocks), "block") ~ " || " ~ in_slice(roles, words)
        ~ " || ' has ' || " ~ times("per_row") ~ " || ' times as much as the rest per row, but ' || "
        ~ times("per_voter") ~ " || "
        ~ literal(" times per " ~ words.voter ~ ". For that question, use `blocklift experiment`.")
    ) }}
    from reversals
    where place = 1
    {% if sources.voters %}
        union all
        {{ check("listed_voters_without_rows", severity, count="max(absent)",
            message="'Listed voters who have no row, and so are left out. `blocklift experiment` counts them too.'") }}
        from (
            {% if roles.slice_by %}
                select count(*) as absent from {{ ref("stated_membership") }}
                where voter not in (select active.voter from {{ ref("active_voters") }} as active)
                group by grouping_number
            {% else %}
                select sum(listed.voters - coalesce(voter_counts.voters, 0)) as absent
                from {{ ref("blocks") }} as listed
                left join voter_counts using (grouping_number, block)
                group by grouping_number
            {% endif %}
        ) as absences
        having max(absent) > 0
    {% endif %}
{% endif %}
