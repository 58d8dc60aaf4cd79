"""The input of one audit, and what can draw one."""

import zlib
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Poll:
    """Ids count from 0, and blocks, attributes and clusters are numbers too. Without `voters`, votes hold the block."""

    votes: pd.DataFrame
    items: pd.DataFrame
    voters: pd.DataFrame | None = None


class Population(Protocol):
    def draw(self, random: np.random.Generator) -> Poll: ...


def seeded(name: str, run: int) -> np.random.Generator:
    """A run's data depends on nothing else, so a shorter calibration repeats the start of a longer one."""
    return np.random.default_rng([zlib.crc32(name.encode()), run])
