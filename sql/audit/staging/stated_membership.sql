-- One row per block column and voter with a block. Where `other_block` differs, the voter has two.
{{ config(materialized="table" if voters_repeat else "ephemeral") }}
{% for block in roles.block %}
    select
        {{ loop.index0 }} as grouping_number,
        voter,
        {{ "min" if voters_repeat }}(block_{{ loop.index0 }}) as block,
        {{ "max" if voters_repeat }}(block_{{ loop.index0 }}) as other_block
    from {{ ref("voter_rows") }}
    where voter is not null and block_{{ loop.index0 }} is not null
    {{ "group by voter" if voters_repeat }}
    {{ "union all" if not loop.last }}
{% endfor %}
