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
from blocklift_sql.output.files import staged
from blocklift_sql.publishing.dbt_folder import replace_models
from blocklift_sql.publishing.dbt_schema import schema_lines
from blocklift_sql.publishing.dbt_sources import Calls, Dependencies, as_text

_MARK = "Written by blocklift sql --dbt. To change it, copy it under another name."
_PROJECT = "dbt_project.yml"


def write_dbt(catalog: Catalog, folder: Path, calls: Calls) -> None:
    """Models go in the folder if it is inside a dbt project; otherwise it is, or becomes, a project."""
    # This prefix stands for a ref() until users' text has been made safe from Jinja. No label can hold it.
    plan, folder = replace(catalog.plan, prefix=f"ref_{uuid.uuid4().hex}_"), folder.expanduser()
    is_inside = any((parent / _PROJECT).exists() for parent in folder.resolve().parents)
    models = folder if is_inside else folder / "models" / f"blocklift_{plan.name}"
    dependencies = Dependencies(plan.name, catalog.dialect.name, calls)
    files = {
        f"{_name(plan, model.name)}.sql": _model(plan, model, catalog.dialect, dependencies)
        for model in plan.lineage(plan.tables)
    }
    schema = "\n".join([f"# {_MARK}", *schema_lines(plan, catalog.dialect, dependencies.sources), ""])
    # Inside a project, several analyses may share the folder.
    files[f"{plan.name}_schema.yml" if is_inside and plan.name != "audit" else "schema.yml"] = schema
    replace_models(plan, models, files)
    if not is_inside and not (folder / _PROJECT).exists():
        project = {_PROJECT: "name: blocklift\nprofile: blocklift\nflags: {send_anonymous_usage_stats: false}\n"}
        if catalog.dialect.is_native and not (folder / "profiles.yml").exists():
            project["profiles.yml"] = _duckdb_profile(catalog.schema)
        with staged(folder, project) as draft:
            for name, text in project.items():
                (draft / name).write_text(text, "utf-8")


def _name(plan: Plan, model: str) -> str:
    return plan.published_name(model) if model in plan.tables else f"blocklift_{plan.name}_{model}"


def _model(plan: Plan, model: Model, dialect: Dialect, dependencies: Dependencies) -> str:
    sql = (as_text if model.file else dependencies.linked)(dialect.translate(model, pretty=True))
    sql = re.sub(rf"{plan.prefix}(\w+)", lambda found: f'{{{{ ref("{_name(plan, found[1])}") }}}}', sql)
    # The schema is the one that dashboards read, so no table in it may hold voters' ids.
    is_step = model.materialized == "table" and model.name not in plan.personal
    materialized = "table" if is_step or model.name in (*plan.stored, *plan.tables) else "ephemeral"
    return f'{{# {_MARK} #}}\n{{{{ config(materialized="{materialized}") }}}}\n\n{sql}\n'


def _duckdb_profile(schema: str) -> str:
    output = f"{{type: duckdb, path: results.duckdb, schema: {json.dumps(as_text(schema), ensure_ascii=False)}}}"
    return f"blocklift:\n  target: local\n  outputs:\n    local: {output}\n"
