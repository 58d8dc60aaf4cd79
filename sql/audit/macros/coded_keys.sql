{# A run in DuckDB passes some cells on as they are, the `raw_cells`, and makes labels of their distinct values.
   It then counts by small integers, which stand for the keys in `coded`. #}

{% macro next_code() -%}
    cast(row_number() over () as integer)
{%- endmacro %}

{% macro part_codes(key, votes, raw_cells) -%}
    select *, cast(dense_rank() over (order by label) as integer) as code
    from (
        select {{ key }}, {{ as_key(raw_cells[key]) if key in raw_cells else key }} as label
        from (select distinct {{ key }} from {{ votes }}) as different
    ) as labelled
{%- endmacro %}

{# Gives `rows`, whose slice or stratum is a code, the label for it. #}
{% macro join_labels(rows, key, codes) -%}
    inner join (select distinct code, label from {{ codes }}) as {{ key }}_labels
        on {{ rows }}.{{ key }} = {{ key }}_labels.code
{%- endmacro %}

{% macro slice_label(roles, coded) -%}
    {{ "slice_labels.label" if "slice" in coded else "slice" if roles.slice_by else "cast('' as varchar)" }}
{%- endmacro %}

{# Each of `rows`, which has an item, once for each of that item's labels. An empty slot gives a NULL label:
   `having_a_label` drops their sums, which is quicker than dropping each row. #}
{% macro with_labels(rows, ref, label_slots) -%}
    {% if label_slots %}
    (
        select
            *,
            case slot {% for slot in range(1, label_slots + 1) %}when {{ slot }} then label_{{ slot }} {% endfor %}end
                as label_number
        from {{ rows }}
        inner join {{ ref("item_slots") }} using (item)
        cross join generate_series(1, {{ label_slots }}) as slots (slot)
    ) as slotted
    {%- else -%}
    {{ rows }}
    inner join {{ ref("item_labels") }} using (item)
    {%- endif %}
{%- endmacro %}

{% macro having_a_label(label_slots) -%}
    {{ "having count(label_number) > 0" if label_slots }}
{%- endmacro %}
