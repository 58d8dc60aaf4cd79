"""What a dashboard waits for: one query on an installed view."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

import blocklift_sql as bl
from benchmarks import peers, shapes
from benchmarks.audit import run_audit
from benchmarks.timing import Comparison, medians


def _query(file: Path) -> None:
    with duckdb.connect(file, read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.sql("from blocklift.attribute_lift").fetchall()


def views() -> Iterator[Comparison]:
    for name, files in (("heavy", shapes.heavy()), ("light", shapes.light())):
        with tempfile.TemporaryDirectory() as folder:
            live, stored = Path(folder, "live.duckdb"), Path(folder, "stored.duckdb")
            bl.views(**files, into=live)
            bl.views(**files, into=stored, materialize=True)
            stored_time, audit_time, live_time, baseline_time = medians(
                partial(_query, stored),
                partial(run_audit, files),
                partial(_query, live),
                partial(peers.plain_baseline, files),
                rounds=3,
            )
        yield Comparison(f"Materialized view, {name}", stored_time, "the audit", audit_time, 0.1)
        yield Comparison(f"Live view, {name}", live_time, "plain baseline", baseline_time, 4)


def macros() -> Iterator[Comparison]:
    heavy = shapes.heavy()
    for name, files in {"heavy": heavy, "light": shapes.light(), "text ids": shapes.with_text_ids(heavy)}.items():
        with duckdb.connect() as connection:
            connection.execute("set enable_progress_bar = false")
            for table, file in files.items():
                connection.read_parquet(file).create_view(table)
            bl.views(**files, into=connection)
            bl.macros(into=connection)
            queries = ("attribute_lift('votes', voters := 'voters', items := 'items')", "attribute_lift")
            macro_time, view_time = medians(
                *(partial(_fetch, connection, f"from blocklift.{query}") for query in queries), rounds=3
            )
        yield Comparison(f"Table macro, {name}", macro_time, "live view", view_time, 1.2)


def _fetch(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    connection.execute(query).fetchall()
