-- One row per set of traits to cross. A set with fewer traits than there are slots has -1 in the rest.
{{ config(materialized="table") }}
select
    *,
    count(*) over (partition by depth) * {{ slots | length }} as set_share
from (
    values
    {% for set in trait_sets %}
        ({{ loop.index }}, {{ set | length }}{% for slot in slots %}, {{ set[slot] | default(-1) }}{% endfor %})
        {{- "," if not loop.last }}
    {% endfor %}
) as sets (trait_set, depth{% for slot in slots %}, slot_{{ slot }}{% endfor %})
