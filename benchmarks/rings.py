"""The search for rings in 10 million selections, on one thread: its CPU time and memory."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks import shapes
from benchmarks.timing import Comparison

_MEMBERS = 40
# A few of 20,000 items are very popular. Half of a voter's choices are moved to one of 200 tastes.
_SELECTIONS = f"""
    select
        range // 11 as voter_id,
        floor(20000 * power((hash(hash(range)) >> 12) / 2 ** 52, 4))::bigint as usual_item,
        (usual_item + range % 2 * (hash(voter_id) % 200)::bigint * 97) % 20000 as item_id
    from range(10000000)
    union all
    select voters.range, null, 10000 + items.range * 1001 from range({_MEMBERS}) as voters, range(8) as items
"""
_MEASURED = """
import re, sys, time
import blocklift_sql as bl
started = time.process_time()
{}
print(time.process_time() - started, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e6)
"""
_SEARCH = f"""
result = bl.rings(sys.argv[1], selections_only=True, threads=1)
result.summary()
assert result.rings.select("voters").fetchall() == [({_MEMBERS},)], result.rings
"""
_AUDIT = 'bl.audit(sys.argv[1], selections_only=True, block="voter_id % 2", threads=1).summary()'


def _build(folder: Path) -> None:
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        connection.sql(_SELECTIONS).select("voter_id, item_id").write_parquet(str(folder / "votes.parquet"))


def _cost(code: str, file: Path) -> list[float]:
    """CPU seconds and peak gigabytes, in a process of its own."""
    return [
        float(part) for part in subprocess.check_output([sys.executable, "-c", _MEASURED.format(code), file]).split()
    ]


def rings() -> Iterator[Comparison]:
    file, case = shapes.kept("ring_selections", _build) / "votes.parquet", "Rings, 10 million selections"
    seconds, gigabytes = _cost(_SEARCH, file)
    yield Comparison(case, seconds, "the budget, in CPU time", 12, 1)
    yield Comparison(case, gigabytes, "the budget", 1.5, 1, "GB")
    yield Comparison(case, seconds, "an audit of two known blocks", _cost(_AUDIT, file)[0])
