-- One row per reference that the settings name, and block column that it is named for, if any.
{% for column, block in references %}
    select cast({{ literal(column) }} as integer) as column_number, {{ clean_constant(block) }} as block
    {{ "union all" if not loop.last }}
{% endfor %}
