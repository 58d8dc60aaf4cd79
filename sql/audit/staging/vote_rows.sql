-- One row per row of the votes source, or per listed item: its cells, read, and why it can't be used, if so.
{{ config(materialized="ephemeral") }}
with cells as (
    select
        {{ roles.slice_by.sql if "slice" in raw_cells else as_key(roles.slice_by) }} as slice,
        {{ roles.strata.sql if "stratum" in raw_cells else as_key(roles.strata) }}
            as {{ "own_stratum" if settings.paired else "stratum" }},
        {{ as_id(roles.voter, forms.voter) if roles.voter else "''" }} as voter_id,
        {% if lists_items %}
            {{ each_value(as_text(roles.item), settings.list_separator, roles.item) }} as listed_item,
        {% else %}
            {{ as_id(roles.item, forms.item) if roles.item else "''" }} as item_id,
        {% endif %}
        {% if not sources.voters %}
            {{ voter_cells(roles, raw_cells) }},
        {% endif %}
        {% if not sources.items %}
            {{ item_cells(roles, raw_cells) }},
        {% endif %}
        {% if roles.latest %}
            {{ as_moment(roles.latest) }} as moment,
            {{ as_serial(roles.latest) ~ " is not null as is_serial," if roles.latest.type in ("text", "clean") }}
            not ({{ is_missing(roles.latest) }}) as has_moment,
            {{ as_text(roles.latest) }} as unreadable_latest_text,
        {% endif %}
        {{ as_count(roles.count) if roles.count else 1 }} as copies,
        {{ as_count(roles.exposed) if roles.exposed else 1 }} as shown,
        {% if settings.selections_only %}
            1 as chosen,
        {% elif roles.amount %}
            {{ if_kept(roles.where, as_amount(roles.amount)) }} as chosen,
            {{ if_kept(roles.where, as_text(roles.amount)) }} as unreadable_flag_text,
        {% else %}
            {{ if_kept(roles.where, as_count(roles.selected) if roles.exposed else as_flag(roles.selected)) }}
                as chosen,
            {{ if_kept(roles.where, as_text(roles.selected)) }} as unreadable_flag_text,
        {% endif %}
        {% if weighted %}
            {{ compound_key([roles.count, roles.exposed] | select | map(attribute="sql")) }} as unreadable_count_text,
        {% endif %}
        {{ "blocklift_is_total," if tally }}
        {{ is_kept(roles.where) }} as kept
    from {{ ref("marked_rows" if tally else "votes_with_lookups" if lookups else "votes_source") }}
),

{% if lists_items %}
    entries as (
        select
            *,
            {{ as_id({"sql": "listed_item", "type": "text"}, forms.item) }} as item_id
        from cells
    ),
{% endif %}

keyed as (
    select
        *,
        {% if settings.independent_rows %}
            -- With no voters, rows that share their blocks share a key, and the counts treat each as a voter.
            {{ compound_key(block_cells) if block_cells[1:] else "block_0" }} as voter,
        {% elif settings.paired %}
            -- A voter is counted once in each block, and is the stratum within which the blocks are compared.
            {{ compound_key(["voter_id", "slice"] + block_cells) }} as voter,
            {{ compound_key(["voter_id", "own_stratum"]) }} as stratum,
        {% elif roles.slice_by and not sources.voters and not voters_keep_their_blocks %}
            -- Each slice is its own audit, so a voter may change blocks between slices.
            {{ compound_key(["voter_id", "slice"]) }} as voter,
        {% else %}
            voter_id as voter,
        {% endif %}
        {{ "item_id" if coded else item_key(item_key_cells, raw_cells) }} as item,
        cast({{ "shown * copies" if roles.count else "shown" }} as bigint) as exposed,
        {% if roles.amount %}
            chosen * chosen{{ " * copies" if roles.count }} as squares,
        {% endif %}
        cast({{ "chosen * copies" if roles.count else "chosen" }} as {{ "double" if roles.amount else "bigint" }})
            as selected
    from {{ "entries" if lists_items else "cells" }}
)

select
    *,
    case
        {% if roles.where %}
            when not kept then {{ fate("filtered") }}
        {% endif %}
        {% if tally %}
            when blocklift_is_total then {{ fate("totals") }}
        {% endif %}
        {% if weighted %}
            when copies < 0 or shown < 0 then {{ fate("unreadable_count") }}
        {% endif %}
        {% if roles.exposed %}
            when chosen > shown then {{ fate("unreadable_flag") }}
        {% endif %}
        when chosen < 0 then {{ fate("unreadable_flag") }}
        {% if roles.latest %}
            when has_moment and moment is null then {{ fate("unreadable_latest") }}
        {% endif %}
        when voter_id is null then {{ fate("missing_voter") }}
        when item_id is null then {{ fate("missing_item") }}
        when chosen is null then {{ fate("missing_flag") }}
        {% if weighted %}
            when copies is null or shown is null then {{ fate("missing_count") }}
        {% endif %}
        else {{ fate("used") }}
    end as row_fate
from keyed
