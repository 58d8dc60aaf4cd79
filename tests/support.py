"""Small tools that many tests share."""

import subprocess
import sys
from pathlib import Path

import pandas as pd

from blocklift_sql.output.rows import records

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
TINY = FIXTURES / "tiny" / "blocklift.toml"
LIFT_TABLES = ("attribute_lift", "cluster_lift", "block_lift", "detection", "findings")
HOSTILE_LABELS = [
    "O'Brien\"; drop table x --",
    "{{ 7*7 }}",
    "{% endraw %}",
    "</script>",
    "[bold]",
    "=1+1",
    "back\\slash",
    "100%s ${x} :name",
    "Zoë 北京",
]


def blocklift(*arguments, cwd=None, **options):
    command = [sys.executable, "-m", "blocklift_sql", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False, **options)


def row(table, **keys):
    [found] = [entry for entry in records(table) if all(entry[name] == keys[name] for name in keys)]
    return found


def check_counts(result):
    return {entry["name"]: entry["count"] for entry in records(result.checks)}


def one_vote_each(**blocks):
    """Votes on one item with attribute x. Each block is (selected, exposed), and each vote has its own voter."""
    rows = [
        {"voter_id": f"{block}{number}", "block": block, "selected": int(number < selected)}
        for block, (selected, exposed) in blocks.items()
        for number in range(exposed)
    ]
    return pd.DataFrame(rows).assign(item_id=1, attribute="x")


def assert_same_results(left, right, tables=LIFT_TABLES, tolerance=1e-12):
    for table in tables:
        pd.testing.assert_frame_equal(
            left.table(table).df(), right.table(table).df(), rtol=tolerance, atol=tolerance, obj=table
        )


def write(folder, **files):
    """Write each text as NAME.csv, and give the paths as settings."""
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, "utf-8", newline="")
    return {name: folder / f"{name}.csv" for name in files}
