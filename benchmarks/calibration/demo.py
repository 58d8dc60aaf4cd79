"""How often the demo, simulated anew, finds its three biased blocks."""

import blocklift_sql as bl
from benchmarks.calibration.figure import Figure, at_least
from benchmarks.calibration.measures import IS_FINDING

_BIASED_BLOCKS = 3


class EarthAndMoon:
    name = "Demo: Earth and Moon"

    def figures(self, runs: int, threads: int | None = None) -> list[Figure]:
        by_verdict = by_lift = 0
        for seed in range(runs):
            result = bl.demo(seed, threads=threads)
            suspects = result.detection.filter("basis = 'targets'")
            by_verdict += len(suspects.filter(f"verdict {IS_FINDING} and direction = 'favours'")) == _BIASED_BLOCKS
            by_lift += len(suspects.filter(f"lift_tier {IS_FINDING}")) == _BIASED_BLOCKS
            result.close()
        return [
            Figure(self.name, "all three biased blocks found", by_verdict / runs, at_least(1), runs, by_lift / runs)
        ]
