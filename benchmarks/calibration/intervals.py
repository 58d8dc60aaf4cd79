"""How often the interval of `rate_ratio` holds the truth."""

from dataclasses import dataclass

from benchmarks.calibration.batches import audit_in_batches
from benchmarks.calibration.catalogues import Categories
from benchmarks.calibration.figure import Figure, at_least
from benchmarks.calibration.formats import Feed
from benchmarks.calibration.poll import seeded
from benchmarks.calibration.populations import Electorate

# The blocks are alike, so every true ratio is 1.
_COVERS = "rate_ratio_low <= 1 and coalesce(rate_ratio_high >= 1, true)"


@dataclass(frozen=True)
class Coverage:
    voters_each: int
    unevenness: float

    @property
    def name(self) -> str:
        return f"Intervals: {self.voters_each} voters a block, {'very uneven' if self.unevenness else 'even'} turnout"

    def figures(self, runs: int, threads: int | None = None) -> list[Figure]:
        voters = Electorate(
            (self.voters_each,) * 5,
            Categories(8, 15),
            Feed(80, self.unevenness),
            baseline=-2.2,
            item_deviation=0.58,
            taste_deviation=0.7,
            voter_deviation=0,
        )
        audits = ([voters.draw(seeded(self.name, run))] for run in range(runs))
        covering = intervals = 0
        for result in audit_in_batches(audits, {"threads": threads}):
            covering += len(result.attribute_lift.filter(_COVERS))
            intervals += len(result.attribute_lift.filter("rate_ratio_low is not null"))
        return [Figure(self.name, "95% interval covers the ratio", covering / intervals, at_least(0.92), runs)]


COVERAGES = [Coverage(voters, unevenness) for voters in (2, 5, 30, 200) for unevenness in (0, 1.2)]
