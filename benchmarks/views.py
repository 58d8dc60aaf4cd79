"""What a dashboard or a SQL prompt waits for: one query on an installed view or macro."""

from collections.abc import Iterator
from functools import partial

import duckdb

import blocklift_sql as bl
from benchmarks import logs
from benchmarks.timing import Comparison, cpu_medians


def _fetch(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    connection.execute(f"from {query}").fetchall()


def _installed(files: dict[str, str]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    for table, file in files.items():
        connection.read_parquet(file).create_view(table)
    bl.views(**files, into=connection)
    return connection


def views() -> Iterator[Comparison]:
    for name in ("Flat Parquet", "Three tables"):
        shape = logs.SHAPES[name](logs.Logs(8_000_000))
        files = {table: file for table, file in shape.settings.items() if isinstance(file, str)}
        with _installed(files) as connection:
            bl.views(**files, into=connection, schema="stored", materialize=True)
            live, stored, baseline = cpu_medians(
                *(partial(_fetch, connection, f"{schema}.attribute_lift") for schema in ("blocklift", "stored")),
                partial(logs.run_baseline, shape),
            )
        yield Comparison(f"{name}, live view", live, "careful baseline", baseline, 4)
        yield Comparison(f"{name}, materialized view", stored, "careful baseline", baseline, 0.1)


def macros() -> Iterator[Comparison]:
    large = logs.Logs(20_000_000)
    for name, files in (("Flat Parquet", {"votes": large.flat()}), ("Three tables", large.tables())):
        with _installed(files) as connection:
            bl.macros(into=connection)
            arguments = "".join(f", {table} := '{table}'" for table in files if table != "votes")
            queries = (f"blocklift.attribute_lift('votes'{arguments})", "blocklift.attribute_lift")
            macro, view = cpu_medians(*(partial(_fetch, connection, query) for query in queries))
        yield Comparison(f"{name}, 20 million votes, table macro", macro, "live view", view, 1.2)
