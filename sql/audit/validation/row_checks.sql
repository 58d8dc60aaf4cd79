-- One row per fact about the rows of votes. The rows read are the sum of those used and those left out.
{{ config(materialized="table") }}
{% set votes = sources.votes %}
{% call(fact) row_facts(ref("row_tally"), votes, per=", one for each " ~ (
    "item in a list" if lists_items else "filled cell") if lists_items or wide else ""
) %}
    {{ fact("rows_missing_voter", "warning", count="missing_voter",
        message="Rows left out because they name no voter.") }}
    {{ fact("no_rows", "error", count="rows_read", when="exposed = 0 and not_shown = 0",
        message=votes.name ~ ": no row can be used.") }}
    {% if coded %}
        {{ fact("unsteady_rows", "error", count="used", when="used <> (select votes from " ~ ref("voter_tally") ~ ")",
            message=votes.name ~ " gave other rows when it was read again. Keep it unchanged during the audit, and use no"
            ~ " expression that varies, such as random(). To sample voters, try hash(voter_id) % 10 = 0.") }}
    {% endif %}
    {{ fact("too_many_cells", "error", count="cells", when="cells > " ~ limits.cells,
        message="This audit would have more than " ~ limits.cells ~ " result cells (blocks x labels x slices x strata"
        ~ " x placebo rounds). Check that block, attribute, slice_by and strata are not ids, or audit one part at a"
        ~ " time with `where`.") }}
    {{ fact("too_many_labels", "error", count="labels", when="labels > " ~ limits.labels,
        message="There are more than " ~ limits.labels ~ " attributes and clusters, so one of those columns looks like"
        ~ " an id. Name a column that groups items, or bin this one.") }}
    {% if roles.slice_by %}
        {{ fact("too_many_slices", "error", count="slices", when="slices > " ~ limits.slices,
            message=too_many_slices(limits) | trim) }}
    {% endif %}
    {% if settings.selections_only %}
        {{ fact("rows_superseded", "note", count="superseded",
            message="Rows left out as repeats of the same selection.") }}
        {{ fact("rows_missing_item", "note", count="missing_item",
            message="Rows that name no item, taken as empty ballots.") }}
        {{ fact("rows_not_shown", "warning", count="not_shown",
            message="Selections left out because the item is not among those that their voter was eligible for.") }}
    {% else %}
        {{ fact("rows_missing_item", "warning", count="missing_item",
            message="Rows left out because they name no item.") }}
    {% endif %}
    {% if roles.amount %}
        {{ fact("rows_missing_flag", "warning", count="missing_flag",
            message="Rows left out because their amount is missing. If that means none, set amount to coalesce("
            ~ (roles.amount.name if roles.amount.name.isidentifier() else "...") ~ ", 0).") }}
        {{ fact("unreadable_flag", "error", count="unreadable_flag",
            message=column_of(votes, roles.amount) ~ " must hold numbers from 0 up, with no currency sign or thousands"
            ~ " separator.") }}
        {{ fact("no_amounts", "error", count="used", when="selected = 0 and exposed > 0",
            message=column_of(votes, roles.amount) ~ " is 0 in every row, so there is nothing to compare.") }}
    {% elif roles.selected %}
        {{ fact("rows_missing_flag", "warning", count="missing_flag",
            message="Rows left out because `selected` is missing.") }}
        {{ fact("unreadable_flag", "error", count="unreadable_flag",
            message=column_of(votes, roles.selected) ~ " must hold "
            ~ ("whole numbers from 0 up to `exposed`." if roles.exposed else "1/0, true/false or yes/no.")) }}
        {{ fact("all_selected", "error", count="used", when="selected = exposed and exposed > 0",
            message=votes.name ~ ": every row is selected, so there is nothing to compare. If it lists only what was"
            ~ " chosen, set selections_only.") }}
    {% endif %}
    {% if weighted %}
        {% set names = [roles.count, roles.exposed] | select | map(attribute="name") | join('" or "') %}
        {{ fact("unreadable_count", "error", count="unreadable_count",
            message=column_of(votes, {"name": names}) ~ whole_numbers) }}
    {% endif %}
    {% if roles.latest %}
        {{ fact("rows_superseded", "note", count="superseded",
            message="Rows left out for a later one of the same voter and item.") }}
        {{ fact("unreadable_latest", "error", count="unreadable_latest",
            message=column_of(votes, roles.latest) ~ " must hold numbers, or dates such as 2024-02-01 13:30. Convert"
            ~ " others with an expression, such as strptime(day, '%d/%m/%Y').") }}
    {% endif %}
    {% if roles.attribute %}
        {{ fact("rows_without_attribute", "note", count="without_attribute",
            message="Rows used whose item has no attribute.") }}
    {% endif %}
    {% if sources.items %}
        {{ fact("rows_with_unlisted_item", "warning", count="unlisted",
            message="Rows used whose item is not in " ~ sources.items.name ~ ". They have no attribute or cluster.") }}
        {{ fact("no_item_matches", "error", count="unlisted + not_shown",
            when="unlisted = used and used + not_shown > 0",
            message=votes.name ~ ': no "' ~ roles.item.name ~ '" matches a "' ~ roles.items_key.name ~ '" of '
            ~ sources.items.name ~ ". Check item and items_key"
            ~ (", eligible_by and list_separator." if settings.selections_only else ".")) }}
    {% endif %}
    {% if settings.placebo and settings.independent_rows %}
        {{ fact("too_many_shuffled", "error", count="exposed",
            when="exposed > " ~ limits.shuffled_exposures // settings.placebo,
            message="With independent_rows, placebo shuffles every exposure. Lower it so that exposures x placebo"
            ~ " stays under " ~ limits.shuffled_exposures ~ ".") }}
    {% endif %}
{% endcall %}

{% if roles.latest and roles.latest.type in ("text", "clean") %}
    union all
    {{ check("latest_of_two_kinds", "error", count="sum(is_serial)", message=literal(column_of(votes, roles.latest)
        ~ " holds both plain numbers and dates, which have no common order. Convert it with strptime, or give every"
        ~ " cell the same format.")) }}
    from {{ ref("votes") }}
    having min(is_serial) < max(is_serial)
{% endif %}
