-- One row per view, table and macro of the schema in use.
{% for kind, listing, name in [
    ("VIEW", "duckdb_views", "view_name"), ("TABLE", "duckdb_tables", "table_name"),
    ("MACRO", "duckdb_functions", "function_name")
] %}
    select
        {{ name }} as name,
        '{{ kind }}' as kind,
        comment
    from {{ listing }}()
    where database_name = current_database() and schema_name = current_schema()
    {{ "union all" if not loop.last }}
{% endfor %}
