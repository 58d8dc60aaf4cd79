"""Segments, beside two subgroup miners. All start from the same frame, with one thread, and cross three traits."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

import pandas as pd

import blocklift_sql as bl
from benchmarks.calibration.segments import TRAITS, Town
from benchmarks.timing import Comparison


def _ours(rows: pd.DataFrame) -> str:
    with closing(bl.segments(rows, trait=TRAITS, threads=1)) as result:
        return result.segments.select("condition").fetchall()[0][0]


def _pysubgroup(rows: pd.DataFrame) -> str:
    import pysubgroup  # Here, since it pins an old NumPy, and the other suites can run without it.

    selectors = pysubgroup.create_selectors(rows[TRAITS], nbins=10, intervals_only=False)
    target, quality = pysubgroup.BinaryTarget("selected", True), pysubgroup.StandardQF(0.5)
    task = pysubgroup.SubgroupDiscoveryTask(rows, target, selectors, quality, result_set_size=3, depth=3)
    # The fastest of its searches here: Apriori takes three times as long, and beam search seventy.
    return str(pysubgroup.DFS().execute(task).to_descriptions()[0][1])


def _divexplorer(rows: pd.DataFrame) -> str:
    from divexplorer import DivergenceExplorer

    binned = rows[TRAITS].assign(age=pd.qcut(rows.age, 10), selected=rows.selected.astype(int))
    found = DivergenceExplorer(binned).get_pattern_divergence(0.01, boolean_outcomes=["selected"], attributes=TRAITS)
    return str(found[found.selected_div > 0].nlargest(1, "selected_t").itemset.iloc[0])


def _cpu_seconds(search: Callable[[pd.DataFrame], str], rows: pd.DataFrame) -> float:
    search(rows.head(50_000))  # Imports are not timed.
    started = time.process_time()
    best = search(rows)
    assert "north" in best, f"missed the planted segment: {best}"
    return time.process_time() - started


def segments() -> Iterator[Comparison]:
    votes, voters, _, _ = Town("benchmark", 100_000, 1.5).draw(0)
    rows = votes.merge(voters).astype({"region": "category", "device": "category"})
    case, ours = f"Segments, {len(rows) / 1e6:.1f} million votes", _cpu_seconds(_ours, rows)
    for name, peer in (("pysubgroup, depth first", _pysubgroup), ("DivExplorer", _divexplorer)):
        yield Comparison(case, ours, name, _cpu_seconds(peer, rows), 0.5, "CPU s")
