{# One row per data row of delimited files that share a header. Every option is given, since DuckDB's guesses
   can change values and drop rows in silence. With `origin`, this is the tidy copy of that file. With
   `totals_label`, whatever needs the tidy pass is an error. #}
{% set cells, first_filled = cell_list(header), first_filled_cell(header) %}
{% set names = literal(header | select | list)[1:-1] %}
{% set last = "c" ~ (header | length - 1) %}
select
{% for name, position in columns.items() %}
    {% if position is not none %}
    c{{ position }}
    {%- elif origin %}
    {{ partition(name, root, literal(origin)) }}
    {%- else %}
    {{ partition(name, root) }}
    {%- endif %} as {{ identifier(name) }}{{ "," if not loop.last }}
{% else %}
    true as blocklift_row
{% endfor %}
from read_csv(
    {{ file_list(patterns) }},
    columns = {
        {% for name in header %}
        'c{{ loop.index0 }}': 'varchar'{{ "," if not loop.last }}
        {% endfor %}
    },
{% if none in columns.values() %}
    filename = 'blocklift_file',
{% endif %}
{% if origin %}
    parallel = false,
{% endif %}
    {# Behind a glob, headers are read as rows, so that a later part with other columns is noticed. #}
    header = {{ "false" if follows else "true" }}, delim = {{ literal(delimiter) }},
    compression = {{ literal(compression) }}, max_line_size = {{ longest }},
    auto_detect = false, skip = 0, quote = '"', escape = '"', comment = '',
    strict_mode = true, hive_partitioning = false
)
{% if not origin %}
{# Each costly test stands behind a cheap one. Text that sorts below '!' starts with a space. #}
where case
    when contains({{ last }}, {{ literal(header[-1]) }})
    {% for name in header %}
        and trim(coalesce(c{{ loop.index0 }}, ''), {{ padding }}) = trim({{ literal(name) }}, {{ padding }})
    {% endfor %}
        then false
    {% if follows and header | length > 1 %}
    when (c0 in ({{ names }}) or c1 in ({{ names }})) and len(list_intersect([{{ cells }}], [{{ names }}])) > 1
        then error('A part has other columns than the first, or another order. Install the views again.')
    {% endif %}
    {% if totals_label %}
    {% for name in header %}
    when c{{ loop.index0 }} < '!' and starts_with(ltrim(c{{ loop.index0 }}), '"') then error('Padded quotes')
    {% endfor %}
    when
        contains('GgSsTt', chr(ascii({{ first_filled }})))
        and regexp_full_match({{ first_filled }}, {{ literal(totals_label) }})
        then error('Totals')
    {% endif %}
    when c0 >= '!' then true
    else regexp_matches(concat({{ cells }}), '[^\s\pZ]')
end
{% endif %}
