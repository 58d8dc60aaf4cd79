{# One row per JSON record: arrays as lists of text, and every other value as text. A live view `follows` its
   files, so it must look out for arrays that were not there when their keys were read. #}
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
    {% elif not follows %}
    {{ cell }}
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
    columns = {
{% for name, key in key_of.items() %}
        {% set type = "json" if follows or columns.get(name) == "VARCHAR[]" else "varchar" %}
        {{ literal(key) }}: '{{ type }}'{{ "," if not loop.last }}
{% endfor %}
    },
{% if key_of | length < columns | length %}
    filename = 'blocklift_file',
{% endif %}
    format = 'auto', records = true, compression = {{ literal(compression) }}, hive_partitioning = false
)
