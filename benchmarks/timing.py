"""Side-by-side timing, and how its ratio compares with the recorded one and with the goal."""

import csv
import gc
import os
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RECORDED = {
    (row["case"], row["against"]): float(row["ratio"])
    for row in csv.DictReader(Path(__file__).with_name("recorded.csv").read_text("utf-8").splitlines())
}
ROUNDS = int(os.environ.get("BLOCKLIFT_BENCHMARK_ROUNDS", 3))
_NOISE = 1 / 3
"""How far a ratio moves between runs of the same code."""
_ROUNDING = 0.005


def with_children() -> float:
    """CPU seconds of this process, and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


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
    return medians(*contenders, rounds=ROUNDS, clock=time.process_time)


@dataclass(frozen=True)
class Comparison:
    case: str
    ours: float
    against: str
    theirs: float
    goal: float | None = None
    """What the ratio should come down to."""
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def recorded(self) -> float | None:
        return RECORDED.get((self.case, self.against))

    @property
    def misses_goal(self) -> bool:
        return self.goal is not None and self.ratio > self.goal

    @property
    def has_regressed(self) -> bool:
        """A case with no recorded ratio is held to its goal."""
        if self.recorded is None:
            return self.misses_goal
        return self.ratio > (self.recorded + _ROUNDING) * (1 + _NOISE)

    def __str__(self) -> str:
        goal = "" if self.goal is None else f"{self.goal:.3g}{', missed' * self.misses_goal}"
        distance = "" if self.goal is None else f"{self.ratio / self.goal - 1:+.0%}"
        recorded = ("none" if self.recorded is None else f"{self.recorded:.2f}") + " REGRESSED" * self.has_regressed
        figures = [f"{self.ours:.2f} {self.unit}", self.against, f"{self.theirs:.2f} {self.unit}", f"{self.ratio:.2f}"]
        return f"| {' | '.join([self.case, *figures, goal, distance, recorded])} |"


HEADER = "| Case | blocklift | Against | Theirs | Ratio | Goal | From the goal | Recorded |\n" + "|---" * 8 + "|"
