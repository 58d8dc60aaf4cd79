"""What `blocklift audit` does by default, summary included, beside what an analyst would write instead."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import polars as pl
import tea_tasting

import blocklift_sql as bl
from benchmarks import logs
from benchmarks.timing import Comparison, cpu_medians, medians, with_children

_LOGS = logs.Logs(8_000_000)
_IN_ONE_GB = """
import re, sys, time, blocklift_sql as bl
result = bl.audit(**eval(sys.argv[1]), memory_limit="1GB")
result.summary(), [result.table(name).fetchall() for name in sys.argv[2:]]
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def run_audit(files: dict[str, object], **settings: object) -> None:
    with closing(bl.audit(**files, **settings)) as result:
        result.summary()


def shapes() -> Iterator[Comparison]:
    run_audit(logs.Logs(1000).tables())  # Loads the templates, as the baseline's library is loaded already.
    for name, build in logs.SHAPES.items():
        shape = build(_LOGS)
        ours, theirs = cpu_medians(partial(run_audit, shape.settings), partial(logs.run_baseline, shape))
        yield Comparison(name, ours, "careful baseline", theirs, shape.goal)


def placebo() -> Iterator[Comparison]:
    shuffled, plain = cpu_medians(*(partial(run_audit, _LOGS.tables(), placebo=rounds) for rounds in (20, 0)))
    yield Comparison("Three tables, `placebo = 20`", shuffled, "one audit", plain, 8)


def periods() -> Iterator[Comparison]:
    year = _LOGS.tables()
    weekly, plain = cpu_medians(partial(run_audit, year, period="shown_at", every="week"), partial(run_audit, year))
    yield Comparison("Three tables, a year by week", weekly, "one audit", plain, 2)


def reports() -> Iterator[Comparison]:
    small = logs.Logs(4_000_000)
    saved = {"a title": small.report("title.csv", "Clicks\n"), "totals": small.report("totals.csv", has_totals=True)}
    files = [small.export("flat.csv"), *saved.values()]
    plain, *others = cpu_medians(*(partial(run_audit, {"votes": file}) for file in files))
    for name, seconds in zip(saved, others, strict=True):
        yield Comparison(f"4 million votes, CSV with {name}", seconds, "the clean file", plain, 1.25)


def _tea_tasting(file: str, outcome: str) -> None:
    users = pl.scan_parquet(file).group_by("voter_id", "block").agg(pl.col(outcome).sum(), sessions=pl.len()).collect()
    tea_tasting.Experiment({outcome: tea_tasting.RatioOfMeans(outcome, "sessions")}, variant="block").analyze(users)


def two_groups() -> Iterator[Comparison]:
    """Four sessions a user."""
    columns = f"voter_id, {logs.pick(2, 'voter_id')} as block, selected, selected * item_id / 100 as spend"
    file = _LOGS.file("experiment.parquet", f"select {columns} from ({_LOGS.log('range // 4')})")
    for case, outcome, settings in (("a flag", "selected", {}), ("`amount`", "spend", {"amount": "spend"})):
        ours, theirs = cpu_medians(
            partial(run_audit, {"votes": file}, **settings), partial(_tea_tasting, file, outcome)
        )
        yield Comparison(f"Two groups, {case}", ours, "tea-tasting", theirs, 1)


def _in_one_gigabyte(files: dict[str, str], *tables: str) -> tuple[float, float]:
    """CPU seconds and peak gigabytes of a process of its own."""
    seconds, kibibytes = subprocess.check_output([sys.executable, "-c", _IN_ONE_GB, repr(files), *tables]).split()
    return float(seconds), int(kibibytes) * 1024 / 1e9


def scale() -> Iterator[Comparison]:
    (large, peak), (small, _) = (
        _in_one_gigabyte({"votes": logs.Logs(rows).flat()}) for rows in (200_000_000, 20_000_000)
    )
    yield Comparison("200 million flat votes in 1 GB", large, "20 million", small, 12)
    yield Comparison("Its peak process memory", peak, "`memory_limit`", 1, 1.5, "GB")
    _, peak = _in_one_gigabyte(logs.Logs(8_000_000, items=1_000_000).tables(), "impact")
    yield Comparison("Peak memory for a million items, with `impact`", peak, "`memory_limit`", 1, 1.5, "GB")


def demo() -> Iterator[Comparison]:
    commands = (["-m", "blocklift_sql", "demo"], ["-c", "import duckdb, sqlglot, jinja2"])
    ours, theirs = medians(
        *(partial(subprocess.check_output, [sys.executable, *words]) for words in commands),
        rounds=9,
        clock=with_children,
    )
    yield Comparison("`blocklift demo`, whole process", ours, "importing its libraries", theirs, 3)
