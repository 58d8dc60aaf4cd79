{# What became of a row of votes. Small integers, so that the counting pass can group on them for free. #}
{% set fates = [
    "used", "filtered", "unreadable_flag", "unreadable_count", "unreadable_latest", "missing_voter",
    "missing_item", "missing_flag", "missing_count", "superseded", "not_shown", "totals"
] %}

{% macro fate(name) -%}
    {{ code(fates, name) }}
{%- endmacro %}

{# The cells that describe a voter or an item, under the names that staging gives them. #}
{% macro voter_cells(roles, raw_cells=()) -%}
    {% for block in roles.block %}
    {{ block.sql if "block_" ~ loop.index0 in raw_cells else as_label(block, no_id) }} as block_{{ loop.index0 }},
    {% endfor %}
    {{ as_key(roles.voter_pool) }} as voter_pool
{%- endmacro %}

{% macro item_cells(roles, raw_cells=()) -%}
    {% for attribute in roles.attribute %}
    {{ attribute.sql if "attribute_" ~ loop.index0 in raw_cells else as_text(attribute) }} as attribute_{{ loop.index0 }},
    {% endfor %}
    {% if "cluster_label" in raw_cells %}
    {{ roles.cluster.sql }} as cluster_label,
    {% else %}
    {{ as_label(roles.cluster) if roles.cluster else "cast(null as varchar)" }} as cluster_label,
    {% endif %}
    {{ as_key(roles.item_pool) }} as item_pool
{%- endmacro %}

{% macro describing_cells(roles, attribute_cells) -%}
    {% set others = ["cluster_label" if roles.cluster, "item_pool" if roles.item_pool] | select | list -%}
    {{ (["item_id"] + attribute_cells + others) | join(", ") }}
{%- endmacro %}

{% macro item_label(cell, raw_cells) -%}
    {{ (as_label if cell == "cluster_label" else as_text)(raw_cells[cell]) if cell in raw_cells else cell }}
{%- endmacro %}

{# On a flat table a row has the attributes written on it, whatever other rows of its item say. #}
{% macro item_key(key_cells, raw_cells) -%}
    {% set parts = ["item_id"] -%}
    {% for cell in key_cells %}{{ parts.append(item_label(cell, raw_cells)) or "" }}{% endfor -%}
    {{ compound_key(parts) if key_cells else "item_id" }}
{%- endmacro %}
