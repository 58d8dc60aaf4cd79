"""A population, the settings to audit it with, and what its audits must show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks.calibration.batches import audit_in_batches
from benchmarks.calibration.figure import Figure
from benchmarks.calibration.measures import Event, Measure
from benchmarks.calibration.poll import Poll, Population, seeded


@dataclass(frozen=True)
class World:
    name: str
    population: Population
    measures: Sequence[Measure]
    settings: Mapping[str, Any] = field(default_factory=dict)
    slices: int = 1
    repeats: int = 1
    """How many times the usual number of audits it takes, where a bound is narrow."""

    def audits(self, runs: int) -> Iterator[list[Poll]]:
        for run in range(runs):
            random = seeded(self.name, run)
            yield [self.population.draw(random) for _ in range(self.slices)]

    def figures(self, runs: int, threads: int | None = None) -> list[Figure]:
        runs *= self.repeats
        events = {event for measure in self.measures for event in (measure.event, measure.by_lift_alone) if event}
        seen: Counter[Event] = Counter()
        for result in audit_in_batches(self.audits(runs), {**self.settings, "threads": threads}):
            seen.update({event: event.count(result, self.slices) for event in events})
        figures = []
        for measure in self.measures:
            lift_alone = seen[measure.by_lift_alone] / runs if measure.by_lift_alone else None
            figures.append(Figure(self.name, measure.name, seen[measure.event] / runs, measure.bound, runs, lift_alone))
        return figures
