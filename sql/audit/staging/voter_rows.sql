-- One row per voter and description of that voter: from the voters source, or else from the votes.
{{ config(materialized="ephemeral" if sources.voters or coded else "table") }}
{% if sources.voters %}
    select
        {{ as_id(roles.voters_key, forms.voter) }} as voter,
        {{ voter_cells(roles) }}
    from {{ ref("voters_source") }}
    {{ "where " ~ is_kept(roles.voter_where) if roles.voter_where }}
{% elif coded %}
    -- Labels are made of the few different cells, not of every voter's.
    select
        {% for cell in block_cells %}
            {{ cell }}_labels.label as {{ cell }},
        {% endfor %}
        listed.voter
    from {{ ref("votes_by_voter") }} as listed
    {% for cell in block_cells %}
        inner join {{ ref("block_cells_" ~ loop.index0) }} as {{ cell }}_labels
            on listed.{{ cell }} is not distinct from {{ cell }}_labels.cell
    {% endfor %}
    where {{ is_used("listed.fate") }}
{% else %}
    select
        {% for cell in block_cells %}
            {{ as_label(raw_cells[cell], no_id) ~ " as" if cell in raw_cells }} {{ cell }},
        {% endfor %}
        {{ "cast('' as varchar) as" if not roles.voter_pool }} voter_pool,
        voter
    from (
        select distinct {{ numbered("block", roles.block) }}{{ "voter_pool, " if roles.voter_pool }}voter
        from {{ ref("votes") }}
        -- In a log of selections, a row with no item is an empty ballot.
        where {{ is_used("fate") }}{{ " or fate = " ~ fate("missing_item") if settings.selections_only }}
    ) as descriptions
{% endif %}
