{# One row per JSON record: arrays as lists of text, and every other value as text. #}
select
{% for name, type in columns.items() %}
    {% set cell = identifier(key_of.get(name, "")) %}
    {% if name not in key_of %}
    {{ partition(name, root, literal(origin)) if origin else partition(name, root) }}
    {% elif type == "VARCHAR[]" %}
    case
        when starts_with({{ cell }}, '[') then json_extract_string({{ cell }}, '$[*]')
        when {{ cell }} is not null then [json_extract_string({{ cell }}, '$')]
    end
    {% else %}
    case
        when starts_with({{ cell }}, '[')
            then error({{ literal(name ~ " holds single values at first, and later the array ") }} || {{ cell }})
        else json_extract_string({{ cell }}, '$')
    end
    {% endif %}
        as {{ identifier(name) }}{{ "," if not loop.last }}
{% endfor %}
from read_json(
    {{ file_list(patterns) }},
    columns = { {% for key in key_of.values() %}{{ literal(key) }}: 'json'{{ ", " if not loop.last }}{% endfor %} },
{% if key_of | length < columns | length %}
    filename = 'blocklift_file',
{% endif %}
    format = 'auto', records = true, compression = {{ literal(compression) }}, hive_partitioning = false
)
