"""Side-by-side timing."""

import gc
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


def medians(
    *contenders: Callable[[], object], rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Median seconds of each. They take turns, so that a busy machine slows them alike."""
    seconds: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, taken in zip(contenders, seconds, strict=True):
            gc.collect()
            started = clock()
            contender()
            taken.append(clock() - started)
    return [statistics.median(taken) for taken in seconds]


def cpu_medians(*contenders: Callable[[], object]) -> list[float]:
    """The same in CPU seconds of this process, over all its threads."""
    return medians(*contenders, rounds=int(os.environ.get("BLOCKLIFT_BENCHMARK_ROUNDS", 3)), clock=time.process_time)


@dataclass(frozen=True)
class Comparison:
    case: str
    ours: float
    against: str
    theirs: float
    limit: float | None = None
    """The most that ours / theirs may be."""
    unit: str = "s"

    @property
    def holds(self) -> bool:
        return self.limit is None or self.ours <= self.limit * self.theirs

    def __str__(self) -> str:
        limit = "" if self.limit is None else f"{self.limit:.3g}{'' if self.holds else ' MISSED'}"
        cells = [f"{self.ours:.2f} {self.unit}", self.against, f"{self.theirs:.2f} {self.unit}"]
        return f"| {self.case} | {' | '.join(cells)} | {self.ours / self.theirs:.2f} | {limit} |"


HEADER = "| Case | blocklift | Against | Theirs | Ratio | At most |\n|---|---|---|---|---|---|"
