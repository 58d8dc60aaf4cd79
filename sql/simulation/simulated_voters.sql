-- One row per voter. Each trait is drawn evenly from its block's values.
select
    voter_id,
    block
    {% for name in scenario.blocks[0].traits %}
        {% set draw = uniform(seed, "trait " ~ loop.index, ["voter_id"]) %}
        , case block
            {% for block in scenario.blocks %}
                {% set values = block.traits[name] %}
                when {{ literal(block.name) }}
                {% if values.low is defined %}
                    then cast({{ values.low }} + cast(floor({{ draw }} * {{ values.high - values.low + 1 }}) as bigint) as varchar)
                {% else %}
                    then {{ literal(values) }}[cast(ceil({{ draw }} * {{ values | length }}) as bigint)]
                {% endif %}
            {% endfor %}
        end as {{ identifier(name) }}
    {% endfor %}
from {{ ref("voter_traits") }}
order by voter_id
