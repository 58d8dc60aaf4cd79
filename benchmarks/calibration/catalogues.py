"""Items, and the labels on them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

# Stories are about these attributes. Among tags, they are on 11%, 21%, 29% and 40% of the items.
MINOR, FOCUS, COMPANION, MAJOR = 3, 5, 6, 7
_TAG_SHARES = np.geomspace(0.04, 0.4, 8)
_COMPANION_SHARE_WITH_FOCUS, _COMPANION_SHARE_WITHOUT = 0.7, 0.1


@dataclass(frozen=True)
class Labels:
    attributes: np.ndarray
    """A flag for each item and attribute."""
    clusters: np.ndarray | None = None

    def frame(self) -> pd.DataFrame:
        """One row per item and attribute, and one for each item with none."""
        item, column = np.nonzero(np.column_stack([self.attributes, ~self.attributes.any(axis=1)]))
        attribute = pd.arrays.IntegerArray(column, mask=column == self.attributes.shape[1])
        rows = pd.DataFrame({"item_id": item, "attribute": attribute})
        return rows if self.clusters is None else rows.assign(cluster=self.clusters[item])


class Catalogue(Protocol):
    def label(self, random: np.random.Generator) -> Labels: ...


@dataclass(frozen=True)
class Categories:
    """Every item has exactly one attribute."""

    count: int
    items_each: int

    def label(self, random: np.random.Generator) -> Labels:
        return Labels(np.eye(self.count, dtype=bool).repeat(self.items_each, axis=0))


@dataclass(frozen=True)
class Tags:
    """Eight attributes, from rare to common, of which an item may have any number."""

    items: int = 200
    clusters: int = 0
    entangled: bool = False
    """Whether COMPANION and the first cluster tend to go with FOCUS."""

    def label(self, random: np.random.Generator) -> Labels:
        attributes = random.random((self.items, len(_TAG_SHARES))) < _TAG_SHARES
        clusters = random.integers(self.clusters, size=self.items) if self.clusters else None
        if self.entangled:
            in_focus = attributes[:, FOCUS]
            shares = np.where(in_focus, _COMPANION_SHARE_WITH_FOCUS, _COMPANION_SHARE_WITHOUT)
            attributes[:, COMPANION] = random.random(self.items) < shares
            clusters = np.where(in_focus & (random.random(self.items) < 0.5), 0, clusters)
        return Labels(attributes, clusters)
