-- `votes`, where only one row of a voter and item counts: the latest, or the best of a repeated selection.
{{ config(materialized="table") }}
{% set is_a_vote = "row_fate in (%s, %s)" % (fate.used, fate.missing_flag) %}
select
    {{ vote_columns | join(", ") }},
    {% if roles.latest and roles.latest.type in ("text", "clean") %}
        case when kept and moment is not null then cast(is_serial as integer) end as is_serial,
    {% endif %}
    case
        when
            {{ is_a_vote }}
            and row_number() over (
                partition by
                    {{ "slice," if roles.slice_by }}
                    voter, item_id, {{ is_a_vote }}{{ ", stratum" if selections_only }}
                order by
                    {{ "moment desc nulls last," if roles.latest }}
                    {{ "list_place asc," if ranked }}
                    selected desc nulls last
                    {{ ", exposed desc nulls last" if weighted }}
                    {{ ", stratum asc" if roles.strata or paired }}
                    {{ ", period_cell desc nulls last" if roles.period }}
                    {% for cell in cells.of_items if cell.role and not sources.items and cell.reading != "key" %}
                        , {{ cell.name }} asc nulls first
                    {% endfor %}
            ) > 1
            then {{ fate.superseded }}
        else row_fate
    end as fate
from {{ ref("vote_rows") }}
