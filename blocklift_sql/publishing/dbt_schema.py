"""The schema.yml of the dbt models: sources, descriptions and data tests."""

import json
from typing import Any

from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.graph import Model
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.compiler.templates import render
from blocklift_sql.tiers import Tier

_ACCEPTED: dict[str, list[str]] = {
    "verdict": list(Tier),
    "lift_tier": list(Tier),
    "severity": ["note", "warning"],  # Bad input then fails `dbt build`.
}


def schema_lines(plan: Plan, dialect: Dialect, sources: list[dict[str, Any]]) -> list[str]:
    lines = ["version: 2", *["sources:"] * bool(sources)]
    for source in sources:
        lines += [f"  {' ' if place else '-'} {key}: {_yaml(source[key])}" for place, key in enumerate(source)]
    lines.append("models:")
    for table in plan.tables:
        about, columns = plan.describe(table)
        lines += [f"  - name: {plan.published_name(table)}", f"    description: {_yaml(about)}"]
        lines += ["    data_tests:", f"      - unique: {_yaml(_unique(plan, table, dialect))}", "    columns:"]
        for column, text in columns.items():
            lines += [f"      - name: {column}", f"        description: {_yaml(text)}"]
            if values := _ACCEPTED.get(column):
                lines.append(f"        data_tests: [accepted_values: {{arguments: {{values: [{', '.join(values)}]}}}}]")
    return lines


def _unique(plan: Plan, table: str, dialect: Dialect) -> dict[str, Any]:
    """dbt's own test takes one expression, and one for several columns would need a package."""
    key = dialect.translate(Model("", render("engines/dbt_key.sql", columns=plan.grain(table))))
    test = {"name": f"unique_{plan.published_name(table)}", "arguments": {"column_name": " ".join(key.split()[1:])}}
    # One file in two roles can give the same note twice.
    return test | ({"config": {"severity": "warn"}} if table == "checks" else {})


def _yaml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
