-- One row per declared target. With no block column named, it applies to each that has the block.
{{ config(materialized="table") }}
with listed as (
    {% if sources.targets %}
        select
            {{ as_text(roles.target_column) if roles.target_column else "cast(null as varchar)" }} as block_column,
            {{ as_text(roles.target_block) }} as block,
            {{ each_value(as_text(roles.target_attribute), settings.list_separator, roles.target_attribute) }} as cell
        from {{ ref("targets_source") }}
    {% else %}
        {% for block, attribute in target_pairs %}
            select
                cast(null as varchar) as block_column,
                {{ clean_constant(block) }} as block,
                cast({{ literal(attribute) }} as varchar) as cell
            {{ "union all" if not loop.last }}
        {% endfor %}
    {% endif %}
)

select distinct
    block_column,
    block,
    {{ clean_text("cell") }} as label
from listed
where {{ clean_text("cell") }} is not null
