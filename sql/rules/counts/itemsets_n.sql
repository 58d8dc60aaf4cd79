-- One row per frequent itemset of {{ n }} items. `is_open` marks those to extend. None is if there are too many
-- already, or if that would take too much work: `refused_length` is then the length that is out of reach.
{{ config(materialized="table") }}
{% set ends_in_target = target_items and n == longest - 1 %}
with counted as (
    {% for name in counted_parts or ["frequent_counts_" ~ n] %}
        select * from {{ ref(name) }}
        {{ "union all" if not loop.last }}
    {% endfor %}
),

found as (
    select
        counted.prefix_number,
        counted.item_number,
        counted.occurrences,
        counted.count,
        counted.slice,
        counted.baskets,
        counted.is_consequent,
        {{ "coalesce(counted.companions, prefixes.companions)" if n > 1 else "counted.companions" }} as companions,
        {% if target_items %}
            {{ "prefixes.targets + " if n > 1 }}case when counted.is_target then 1 else 0 end as targets,
        {% endif %}
        cast(row_number() over (order by counted.prefix_number, counted.item_number) as integer) as itemset_number,
        {% if in_steps %}
            row_number() over (partition by counted.slice, counted.prefix_number order by counted.item_number desc)
            - 1 as later_siblings,
        {% endif %}
        {{ "prefixes.rules" if n > 1 else 0 }} as earlier_rules
    from counted
    {% if n > 1 %}
        inner join {{ ref("itemsets_" ~ (n - 1)) }} as prefixes on counted.prefix_number = prefixes.itemset_number
    {% endif %}
),

sized as (
    select
        found.*,
        {% if target_items and n > 1 %}
            -- An itemset with no target makes no rule, but is stored like one.
            found.earlier_rules + sum(greatest(found.targets, 1)) over () as rules,
        {% else %}
            found.earlier_rules + {{ n if n > 1 else 0 }} * count(*) over () as rules,
        {% endif %}
        -- The rows that extending would make, and the most itemsets that they could be counted into.
        sum(found.occurrences * found.companions) over () / {{ n + 1 }} as extension_rows,
        {% set endings = "found.later_siblings" if in_steps else ratio("frequent.item_count", n + 1) %}
        sum({{ "least(" ~ endings ~ ", " ~ target_items | length ~ ")" if ends_in_target else endings }}) over ()
            as candidates
    from found
    {% if not in_steps %}
        cross join (select count(*) as item_count from {{ ref("items") }} where may_be_frequent) as frequent
    {% endif %}
),

judged as (
    select
        *,
        case
            when rules > {{ limits.rules }} then {{ n }}
            {% if n < longest %}
                when least(extension_rows, candidates) > {{ limits.candidates }} then {{ n + 1 }}
                when
                    extension_rows > {{ limits.work }}
                    {{ "and candidates * " ~ literal(rows_per_candidate) ~ " > " ~ limits.bitset_work if in_steps }}
                    then {{ n + 1 }}
            {% endif %}
        end as refused_length
    from sized
)

select
    *,
    refused_length is null and not is_consequent as is_open
from judged
