"""The audit in PostgreSQL, beside the careful baseline there, and its growth in Spark. It starts both on loopback."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import psycopg
import sqlglot

from benchmarks.audit import run_audit
from benchmarks.logs import SHAPES, Logs, Shape
from benchmarks.timing import Comparison, medians
from blocklift_sql.engines.dialects import POSTGRES
from tests.engines import servers


def _load(connection: psycopg.Connection[Any], file: str) -> str:
    name, rows = Path(file).stem, duckdb.read_parquet(file)
    columns = ", ".join(f"{column} {kind}" for column, kind in zip(rows.columns, rows.types, strict=True))
    connection.execute(f"create table {name} ({columns})")
    with TemporaryDirectory() as folder, connection.cursor().copy(f"copy {name} from stdin (format csv)") as copy:
        rows.write_csv(f"{folder}/rows.csv", header=False)
        copy.write(Path(folder, "rows.csv").read_bytes())
    connection.execute(f"vacuum analyze {name}")
    return name


def _run_baseline(connection: psycopg.Connection[Any], shape: Shape) -> None:
    with connection.transaction(force_rollback=True):
        connection.execute("set local jit = off")  # As in the audit.
        for number, query in enumerate(shape.baseline()):
            tree = sqlglot.parse_one(query, "duckdb")
            for subquery in tree.find_all(sqlglot.exp.Subquery):
                subquery.set("alias", "per_voter")
            columns = ", ".join(f"column_{place}" for place, _ in enumerate(tree.expressions))
            connection.execute(f"create temp table counts_{number} ({columns}) as {POSTGRES.spell(tree.sql('duckdb'))}")


def _status(process: Path) -> list[str]:
    """The fields that follow a Linux process's name: its parent is at 1, and its CPU ticks are at 11 to 14."""
    return (process / "stat").read_text().rpartition(")")[2].split()


def _cpu_seconds(server: str) -> float:
    """Of this process, the server and its children. Parallel workers that have ended count as the server's."""
    ticks = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            status = _status(process)
            ticks += sum(map(int, status[11:15])) if server in (process.name, status[1]) else 0
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def postgres() -> Iterator[Comparison]:
    run_audit(Logs(1000).tables())  # Loads the templates.
    rounds = int(os.environ.get("BLOCKLIFT_BENCHMARK_ROUNDS", 3))
    with servers.postgres_server() as url, psycopg.connect(url, autocommit=True) as connection:
        connection.execute("set max_parallel_workers_per_gather = 0")  # Workers would add CPU time to the baseline.
        clock = partial(_cpu_seconds, _status(Path(f"/proc/{connection.info.backend_pid}"))[1])
        for case, name in (("three tables", "Three tables"), ("a flat table", "Flat Parquet")):
            shape = SHAPES[name](Logs(2_000_000))
            tables = {setting: _load(connection, file) for setting, file in shape.settings.items()}
            shape = replace(shape, settings=tables, rows=tables["votes"])
            audit, baseline = partial(run_audit, tables, database=connection), partial(_run_baseline, connection, shape)
            ours, theirs = medians(audit, baseline, rounds=rounds, clock=clock)
            yield Comparison(f"PostgreSQL, {case}", ours, "careful baseline there", theirs, 2)


def spark() -> Iterator[Comparison]:
    with servers.spark_session() as session:
        audits = []
        for millions in (2, 20):
            files = Logs(millions * 1_000_000).tables()
            for table, file in files.items():
                session.read.parquet(file).createTempView(f"{table}_{millions}")
            audits.append(partial(run_audit, {table: f"{table}_{millions}" for table in files}, database=session))
        audits[0]()  # Warms caches and the JVM, which would otherwise flatter the larger run.
        small, large = medians(*audits, rounds=1)
        # Ten times the rows, and a fifth more for noise.
        yield Comparison("Spark, 20 million votes", large, "2 million", small, 12)
