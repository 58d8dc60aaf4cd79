{# One value for each combination of these columns, NULL included. With no columns, all rows share it. #}
select
    {% for column in columns %}
        {% set text = "array_to_string(antecedent, chr(31))" if column == "antecedent" else column %}
        {{ "||" if not loop.first }} coalesce(md5(cast({{ text }} as varchar)), '-')
    {% else %}
        1
    {% endfor %}
