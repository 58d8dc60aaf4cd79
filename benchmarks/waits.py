"""Small and oddly shaped audits, where planning or one step is most of the wait."""

import logging
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.audit import run_audit
from benchmarks.logs import Logs, pick
from benchmarks.shapes import kept
from benchmarks.timing import ROUNDS, Comparison, cpu_medians

_ROOT = Path(__file__).parent.parent
_EARLIER = "ce98d89"
_WARM_AUDIT = """
import ast, contextlib, sys, time, blocklift_sql as bl
for settings in sys.argv[1:]:
    started = time.process_time()
    with contextlib.closing(bl.audit(**ast.literal_eval(settings))) as result:
        result.summary()
print(time.process_time() - started)
"""


def _poll(rows: int, name: str = "poll.parquet", blocks: int = 5) -> str:
    """300 items with eight attributes."""
    logs = Logs(rows, items=300)
    labels = f"'block ' || {pick(blocks, 'voter_id')} as block, 'topic ' || {pick(8, 'item_id', '5')} as attribute"
    return logs.file(name, f"select voter_id, item_id, selected, {labels} from ({logs.log()})")


def _shapes() -> Iterator[tuple[str, dict[str, object], float]]:
    yield "5,000 rows of CSV", {"votes": _poll(5000, "poll.csv")}, 0.33
    if data := os.environ.get("BLOCKLIFT_REAL_DATA"):
        from tests.real_data import eurovision

        yield "Eurovision", {name: str(value) for name, value in eurovision(Path(data).resolve()).items()}, 0.33
    pairs = Logs(4_000_000)
    arms = f"select voter_id, 'arm ' || {pick(2, 'item_id')} as block, selected from ({pairs.log('range // 4')})"
    yield "`paired`, a million voters", {"votes": pairs.file("pairs.parquet", arms), "paired": True}, 0.1
    yield "900 columns", _survey(900), 0.33
    crowd = Logs(2_000_000)
    many = f"select * replace ({pick(5000, 'voter_id')} as block) from {crowd.flat()!r}"
    yield "5,000 blocks", {"votes": crowd.file("blocks.parquet", many)}, 0.33


def _survey(columns: int) -> dict[str, object]:
    answers = ", ".join(f"({pick(3, 'range', str(number))} = 0)::int as q{number}" for number in range(columns))
    rows = f"select range as voter_id, 'block ' || range % 4 as block, {answers} from range(2000)"
    return {"votes": Logs(2000).file(f"survey_{columns}.csv", rows), "item_columns": "q*"}


def _unpack_earlier(folder: Path) -> None:
    archive = subprocess.check_output(["git", "archive", _EARLIER, "blocklift_sql", "sql"], cwd=_ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def _seconds(code: Path, settings: dict[str, object]) -> float:
    """In a process of its own, after a first audit has loaded the templates."""
    command = [sys.executable, "-c", _WARM_AUDIT, repr({"votes": _poll(5000, "poll.csv")}), repr(settings)]
    return float(subprocess.check_output(command, cwd=code))


def earlier() -> Iterator[Comparison]:
    codes = (_ROOT, kept(_EARLIER, _unpack_earlier))
    for case, settings, goal in _shapes():
        rounds = [[_seconds(code, settings) for code in codes] for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        yield Comparison(case, ours, f"commit `{_EARLIER}`", theirs, goal)
    wide, narrow = cpu_medians(*(partial(run_audit, _survey(columns)) for columns in (900, 300)))
    yield Comparison("900 columns", wide, "300 columns", narrow, 3)


def _fixed_effects(file: str) -> None:
    """Each block's lean to each attribute, net of the voter and the item, with errors clustered by voter."""
    import pyfixest

    rows = pd.read_parquet(file)
    is_base = (rows.block == "block 0") | (rows.attribute == "topic 0")
    rows["cell"] = (rows.block + rows.attribute).mask(is_base, "base").astype("category")
    pyfixest.feols("selected ~ C(cell) | voter_id + item_id", rows, vcov={"CRV1": "voter_id"}).tidy()


def regression() -> Iterator[Comparison]:
    logging.disable(logging.INFO)  # pyfixest turns every library's log on.
    run_audit({"votes": _poll(5000)})
    _fixed_effects(_poll(5000))
    for case, rows, goal in (("100,000 votes", 100_000, 0.4), ("A million votes", 1_000_000, 0.05)):
        for blocks in (5, 10):  # The regression has a term for each block and attribute.
            file = _poll(rows, f"poll_{blocks}.parquet", blocks)
            ours, theirs = cpu_medians(partial(run_audit, {"votes": file}), partial(_fixed_effects, file))
            yield Comparison(f"{case}, {blocks} blocks", ours, "pyfixest", theirs, goal)
