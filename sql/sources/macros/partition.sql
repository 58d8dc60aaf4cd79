{# The value of a key=value folder below the root. DuckDB's hive_partitioning also takes folders above it,
   and lets them overrule a file's own column. #}
{% macro partition(key, root, file="blocklift_file") -%}
    nullif(url_decode(nullif(split_part(split_part(
        replace(substr({{ file }}, {{ root | length + 1 }}), chr(92), '/'), {{ literal("/" ~ key ~ "=") }}, 2
    ), '/', 1), '')), '__HIVE_DEFAULT_PARTITION__')
{%- endmacro %}

{% macro file_list(patterns) -%}
    [{% for pattern in patterns %}{{ literal(pattern) }}{{ ", " if not loop.last }}{% endfor %}]
{%- endmacro %}
