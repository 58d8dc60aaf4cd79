"""The audit, from the call to its fetched tables, beside what an analyst would write instead."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from unittest import mock

import blocklift_sql as bl
from benchmarks import peers, shapes
from benchmarks.timing import Comparison, medians
from blocklift_sql.analyses.audit import counting

_PEAK_MEMORY = """
import re, sys, blocklift_sql as bl
votes, voters, items = sys.argv[1:]
result = bl.audit(votes, voters=voters, items=items, memory_limit="1GB")
result.attribute_lift.fetchall(), result.detection.fetchall()
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def run_audit(files: shapes.Files, **settings: object) -> None:
    with closing(bl.audit(**files, **settings)) as result:
        for table in (result.attribute_lift, result.detection, result.checks):
            table.to_arrow_table()


def _beside_baseline(case: str, files: shapes.Files, limit: float) -> Comparison:
    ours, theirs = medians(partial(run_audit, files), partial(peers.plain_baseline, files))
    return Comparison(case, ours, "plain baseline", theirs, limit)


def baseline() -> Iterator[Comparison]:
    for variant, derive, limit in (
        ("", dict, 1),
        (", text ids", shapes.with_text_ids, 1),
        (", shuffled", shapes.shuffled, 2),
    ):
        yield _beside_baseline(f"Heavy{variant}", derive(shapes.heavy()), limit)
        yield _beside_baseline(f"Light{variant}", derive(shapes.light()), limit)


def csv() -> Iterator[Comparison]:
    yield _beside_baseline("Heavy, CSV", shapes.as_csv(shapes.heavy()), 2)
    yield _beside_baseline("Light, CSV", shapes.as_csv(shapes.light()), 2)


def reports() -> Iterator[Comparison]:
    clean = shapes.as_csv(shapes.heavy(4))
    saved = {
        "a title": shapes.as_report(clean, "title", above="Votes\n\n"),
        "a totals row": shapes.as_report(clean, "totals", totals=True),
    }
    plain, *others = medians(*(partial(run_audit, files) for files in (clean, *saved.values())))
    for name, seconds in zip(saved, others, strict=True):
        yield Comparison(f"4 million votes, CSV with {name}", seconds, "the clean file", plain, 1.25)


def frames() -> Iterator[Comparison]:
    others = {"pandas": peers.pandas_voter_sums, "Polars": peers.polars_voter_sums, "a bare scan": peers.bare_scan}
    ours, *theirs = medians(*(partial(each, shapes.light()) for each in (run_audit, *others.values())), rounds=3)
    for name, seconds, limit in zip(others, theirs, (1 / 3, 1 / 3, None), strict=True):
        yield Comparison("Light", ours, name, seconds, limit)


def scale() -> Iterator[Comparison]:
    for name, shape in (("Heavy", shapes.heavy), ("Light", shapes.light)):
        large, small = medians(*(partial(run_audit, shape(size), memory_limit="1GB") for size in (200, 20)), rounds=3)
        yield Comparison(f"{name}, 200 million votes in 1 GB", large, "20 million", small, 13)
        kibibytes = subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, *shape(200).values()])
        yield Comparison("Its peak process memory", int(kibibytes) * 1024 / 1e9, "`memory_limit`", 1, 1.5, "GB")


def wide() -> Iterator[Comparison]:
    files = shapes.simulated(10_000, 40, blocks=500, attributes=2000)
    audit = partial(run_audit, files, memory_limit="4GB")

    def untuned() -> None:
        with mock.patch.object(counting, "_with_best_voter_sums", lambda _, plan: plan):
            audit()

    ours, plain, by_hand = medians(audit, untuned, partial(peers.plain_voter_sums, files, "4GB"), rounds=3)
    case = "2,000 attributes by 500 blocks in 4 GB"
    yield Comparison(case, ours, "the audit on the plain plan", plain, 2)
    yield Comparison(case, ours, "the plain plan's voter sums alone", by_hand)


def demo() -> Iterator[Comparison]:
    commands = (["-m", "blocklift_sql", "demo"], ["-c", "import duckdb, sqlglot, jinja2"])
    ours, theirs = medians(
        *(partial(subprocess.check_output, [sys.executable, *words]) for words in commands), rounds=9
    )
    yield Comparison("`blocklift demo`, whole process", ours, "importing its libraries", theirs, 5)
