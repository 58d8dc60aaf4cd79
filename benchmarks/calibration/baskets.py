"""How often `rules` calls a rule significant among independent items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

import blocklift_sql as bl
from benchmarks.calibration.figure import STRICT, Figure
from benchmarks.calibration.poll import seeded

# The limit on rules is for a whole run, with all its slices.
_SHOPS_PER_BATCH = 20


@dataclass(frozen=True)
class Shop:
    """Items fall into baskets independently, so every significant rule is false."""

    baskets: int
    item_shares: Sequence[float]
    stock: str

    @property
    def name(self) -> str:
        return f"Rules: {self.baskets:,} baskets, {len(self.item_shares)} {self.stock}"

    def figures(self, runs: int, threads: int | None = None) -> list[Figure]:
        fooled = 0
        for first in range(0, runs, _SHOPS_PER_BATCH):
            rows = pd.concat(self._draw(run) for run in range(first, min(first + _SHOPS_PER_BATCH, runs)))
            result = bl.rules(rows, slice_by="run", threads=threads)
            fooled += len(result.rules.filter("q_value < 0.05").select("slice").distinct())
            result.close()
        return [Figure(self.name, "some q-value under 0.05", fooled / runs, STRICT, runs)]

    def _draw(self, run: int) -> pd.DataFrame:
        held = seeded(self.name, run).random((self.baskets, len(self.item_shares))) < self.item_shares
        # A last column with no name keeps the empty baskets.
        basket, column = np.nonzero(np.column_stack([held, ~held.any(axis=1)]))
        item = pd.arrays.IntegerArray(column, mask=column == len(self.item_shares))
        return pd.DataFrame({"run": run, "basket_id": basket, "item": item})


SHOPS = [
    Shop(baskets, shares, stock)
    for baskets, items in ((200, 60), (1000, 100))
    for stock, shares in {
        "rare items": [0.0125] * items,
        "common items": [0.1] * items,
        "items with a long tail": [0.4 / rank for rank in range(1, items + 1)],
    }.items()
]
