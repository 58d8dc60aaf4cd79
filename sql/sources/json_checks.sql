-- One row if a JSON array behind a live view has no end. DuckDB takes one that stops after a comma for whole.
{{ check("parts_changed", "error", count="count(*)",
    message="min(filename) || ' is cut short: its array has no closing bracket. Export it again.'") }}
from read_text({{ file_list(patterns) }})
where regexp_matches(content, '^\s*\[') and not regexp_matches(content, '\]\s*$')
having count(*) > 0
