"""python -m benchmarks.ways [ROWS ...]: CPU seconds of every analysis through every way in, to show the worst gap."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import duckdb

import blocklift_sql as bl
from benchmarks.logs import Logs, pick
from benchmarks.timing import medians, with_children
from blocklift_sql.analyses.registry import ANALYSES

_VOTES = f"""
    range // 50 as voter_id, {pick(300, "range", "1")} as item_id, 'block ' || {pick(5, "voter_id")} as block,
    'topic ' || {pick(8, "item_id")} as attribute, ({pick(10, "range", "2")} = 0)::int as selected"""
_DUELS = f"""
    'model ' || range % 5 as judge, 'model ' || {pick(20, "range")} as first, range // 10 as question,
    'model ' || ({pick(20, "range")} + 1 + {pick(19, "range", "1")}) % 20 as second,
    if({pick(2, "range", "2")} = 0, 'a', 'b') as winner"""
_UNITS = f"""
    range // 4 as unit_id, if({pick(2, "unit_id")} = 0, 'control', 'treated') as arm, 'spend' as metric,
    {pick(90, "range")} as value"""
_BASKETS = f"range // 5 as basket_id, 'item ' || floor(pow(500, {pick(1000, 'range')} / 1e3)) as item"
_SCORES = f"{pick(10**9, 'range')} / 1e9 as score, ({pick(1000, 'range', '1')} < 200 * score)::int as label"


class Job(NamedTuple):
    columns: str
    settings: dict[str, str]
    table: str


_JOBS = {
    "audit": Job(_VOTES, {}, "findings"),
    "experiment": Job(_UNITS, {"metric": "value"}, "scorecard"),
    "duels": Job(_DUELS, {}, "preferences"),
    "rules": Job(_BASKETS, {}, "rules"),
    "curve": Job(_SCORES, {}, "quantiles"),
    "rings": Job(_VOTES, {}, "rings"),
    "segments": Job(_VOTES, {"trait": "block"}, "segments"),
}


def _seconds(work: Callable[[], object]) -> str:
    return f"{medians(work, rounds=1, clock=with_children)[0]:.2f}"


def _ways(name: str, rows: int, connection: duckdb.DuckDBPyConnection, scratch: Path) -> Iterator[str]:
    job, analysis = _JOBS[name], ANALYSES[name]
    file = Logs(rows).file(f"for_{name}.parquet", f"select {job.columns} from range({rows})")

    def run(show: Callable[[bl.AuditResult], object]) -> None:
        with closing(analysis.run(file, job.settings)) as result:
            show(result)

    options = [f"--{setting}={value}" for setting, value in job.settings.items()]
    yield _seconds(lambda: subprocess.check_output([sys.executable, "-m", "blocklift_sql", name, file, *options]))
    yield _seconds(lambda: run(lambda result: result.summary()))
    yield _seconds(lambda: run(lambda result: result.report(scratch / "report.html")))
    if not analysis.why_no_views:
        bl.views(file, of=name, into=connection, schema=name, **job.settings)
    queries = [
        not analysis.why_no_views and f"from {name}.{job.table}",
        analysis.signature and f"from blocklift.{job.table}('{file}')",
    ]
    for query in queries:
        yield _seconds(lambda query=query: connection.execute(query).fetchall()) if query else ""


if __name__ == "__main__":
    print("| Analysis | Rows | Command | Python | Report | Live view | Macro |\n" + "|---" * 7 + "|")
    with duckdb.connect() as connection, tempfile.TemporaryDirectory() as scratch:
        connection.execute("set enable_progress_bar = false")
        bl.macros(into=connection)
        for name in _JOBS:
            list(_ways(name, 1000, connection, Path(scratch)))  # Loads the templates and the libraries.
            for rows in map(int, sys.argv[1:] or (5000, 500_000, 8_000_000)):
                print(f"| {name} | {rows:,} | {' | '.join(_ways(name, rows, connection, Path(scratch)))} |", flush=True)
