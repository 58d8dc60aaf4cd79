"""The same graph as dbt models."""

import json
import re
import uuid
from dataclasses import replace
from pathlib import Path

from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.graph import Model
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines.catalog import Catalog
from blocklift_sql.errors import InputError
from blocklift_sql.output.files import staged

_MARK = "Written by blocklift sql --dbt, and replaced when it runs again."
_PROJECT = "dbt_project.yml"


def write_dbt(catalog: Catalog, folder: Path) -> None:
    """Models go in the folder if it is inside a dbt project; otherwise it is, or becomes, a project."""
    # This prefix stands for a ref() until users' text has been made safe from Jinja. No label can hold it.
    plan, folder = replace(catalog.plan, prefix=f"ref_{uuid.uuid4().hex}_"), folder.expanduser()
    is_inside = any((parent / _PROJECT).exists() for parent in folder.resolve().parents)
    models = Path() if is_inside else Path("models", f"blocklift_{plan.name}")
    files = {
        str(models / f"{_name(plan, model.name)}.sql"): _model(plan, model, catalog.dialect)
        for model in plan.lineage(plan.tables)
    }
    files[str(models / "schema.yml")] = _schema(plan)
    for name in files:
        if (folder / name).exists() and not _is_ours(folder / name):
            raise InputError(f"{folder / name} exists, and blocklift did not write it. Choose another folder.")
    if not is_inside and not (folder / _PROJECT).exists():
        files[_PROJECT] = "name: blocklift\nprofile: blocklift\n"
        if catalog.dialect.is_native and not (folder / "profiles.yml").exists():
            files["profiles.yml"] = _duckdb_profile(catalog.schema)
    with staged(folder, files) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, "utf-8")
    for old in (folder / models).glob("*.sql"):
        if str(models / old.name) not in files and _is_ours(old):
            old.unlink()


def _is_ours(file: Path) -> bool:
    return _MARK.encode() in file.read_bytes()[:200]


def _name(plan: Plan, model: str) -> str:
    return plan.published_name(model) if model in plan.tables else f"blocklift_{plan.name}_{model}"


def _model(plan: Plan, model: Model, dialect: Dialect) -> str:
    sql = re.sub(r"\{(?=[{%#])", '{{ "{" }}', dialect.translate(model, pretty=True))
    sql = re.sub(rf"{plan.prefix}(\w+)", lambda found: f'{{{{ ref("{_name(plan, found[1])}") }}}}', sql)
    materialized = "ephemeral" if model.materialized == "ephemeral" else "table"
    return f'{{# {_MARK} #}}\n{{{{ config(materialized="{materialized}") }}}}\n\n{sql}\n'


def _schema(plan: Plan) -> str:
    lines = [f"# {_MARK}", "version: 2", "models:"]
    for table in plan.tables:
        about, columns = plan.describe(table)
        lines += [f"  - name: {_name(plan, table)}", f"    description: {json.dumps(about)}", "    columns:"]
        for column, text in columns.items():
            lines += [f"      - name: {column}", f"        description: {json.dumps(text)}"]
            if (table, column) == ("checks", "severity"):
                # Bad input then fails `dbt build`.
                lines.append("        data_tests: [accepted_values: {arguments: {values: [note, warning]}}]")
    return "\n".join(lines) + "\n"


def _duckdb_profile(schema: str) -> str:
    output = f"{{type: duckdb, path: results.duckdb, schema: {json.dumps(schema)}}}"
    return f"blocklift:\n  target: local\n  outputs:\n    local: {output}\n"
