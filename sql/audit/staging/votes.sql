-- One row per row of votes, with its final fate: repeats of a voter and item are superseded where the settings ask.
{{ config(materialized="table" if roles.latest or settings.selections_only else "ephemeral") }}
select
    slice,
    stratum,
    voter,
    item,
    item_id,
    exposed,
    selected,
    {{ "squares," if roles.amount }}
    {% if roles.latest and roles.latest.type in ("text", "clean") %}
        case when kept and moment is not null then cast(is_serial as integer) end as is_serial,
    {% endif %}
    {% if not sources.voters %}
        {{ numbered("block", roles.block) }}
        voter_pool,
    {% endif %}
    {% if not sources.items %}
        {{ numbered("attribute", roles.attribute) }}
        cluster_label,
        item_pool,
    {% endif %}
    {% if roles.latest or settings.selections_only %}
        case
            when
                row_fate in ({{ fate("used") }}, {{ fate("missing_flag") }})
                and row_number() over (
                    partition by
                        slice, voter, item_id, row_fate in ({{ fate("used") }}, {{ fate("missing_flag") }})
                        {{ ", stratum" if settings.selections_only }}
                    order by
                        {{ "moment desc nulls last," if roles.latest }}
                        selected desc nulls last, exposed desc nulls last, stratum asc
                        {% for cell in attribute_cells + ["cluster_label"] if not sources.items %}
                            , {{ cell }} asc nulls first
                        {% endfor %}
                ) > 1
                then {{ fate("superseded") }}
            else row_fate
        end as fate
    {% else %}
        row_fate as fate
    {% endif %}
from {{ ref("vote_rows") }}
