-- One row per row of the source: its cells, read, and why it can't be used, if so.
{{ config(materialized="ephemeral") }}
with cells as (
    select
        {{ as_key(roles.slice_by) }} as slice,
        {% if roles.basket %}
            {{ as_id(roles.basket, "integer" if roles.basket.type == "integer" else "text") }} as basket_id,
        {% endif %}
        {% for role in item_cells %}
            {{ as_id(roles.item, "text", no_label) if roles.item and not has_lists else as_label(role) }}
                as cell_{{ loop.index0 }},
        {% endfor %}
        {{ as_count(roles.count) if roles.count else 1 }} as copies,
        {{ as_text(roles.count) if roles.count else "''" }} as count_text,
        {{ "blocklift_is_total," if tally }}
        {{ is_kept(roles.where) }} as kept
    from {{ ref("marked_rows" if tally else "baskets_source") }}
)

select
    *,
    case
        when not kept then {{ basket_fate("filtered") }}
        {% if tally %}
            when blocklift_is_total then {{ basket_fate("totals") }}
        {% endif %}
        when copies < 0 then {{ basket_fate("unreadable_count") }}
        {% if roles.basket %}
            when basket_id is null then {{ basket_fate("missing_basket") }}
        {% elif roles.consequent %}
            when
                {{ is_empty_cell("cell_" ~ roles.antecedent | length, settings.list_separator) }}
                or (
                    {% for _ in roles.antecedent %}
                        {{ "and" if not loop.first }}
                        {{ is_empty_cell("cell_" ~ loop.index0, settings.list_separator) }}
                    {% endfor %}
                )
                then {{ basket_fate("missing_value") }}
        {% endif %}
        when copies is null then {{ basket_fate("missing_count") }}
        else {{ basket_fate("used") }}
    end as fate
from cells
