-- One row per block column, block and target. `grouping_number` is NULL for a block that does not exist.
{{ config(materialized="table") }}
{% if has_declared_targets %}
    select distinct
        blocks.grouping_number,
        target_rows.block,
        target_rows.label
    from {{ ref("target_rows") }} as target_rows
    left join {{ ref("blocks") }} as blocks
        on
            target_rows.block = blocks.block
            and lower(coalesce(target_rows.block_column, blocks.block_column)) = lower(blocks.block_column)
    {{ "union distinct" if settings.own_group }}
{% endif %}
{% if settings.own_group %}
    select grouping_number, block, label from {{ ref("own_targets") }}
{% endif %}
