"""The data that benchmarks run on. Each shape is made once and kept."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

DATA = Path(os.environ.get("BLOCKLIFT_BENCHMARK_DATA", Path(__file__).parent / "data"))


def kept(name: str, build: Callable[[Path], object]) -> Path:
    folder = DATA / name
    if not folder.exists():
        draft = DATA / f"{name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        build(draft)
        draft.rename(folder)
    return folder


def _one_file(name: str, columns: Callable[[np.random.Generator], pd.DataFrame]) -> str:
    def build(folder: Path) -> None:
        duckdb.from_df(columns(np.random.default_rng(0))).write_parquet(str(folder / "rows.parquet"))

    return str(kept(name, build) / "rows.parquet")


def baskets(count: int) -> str:
    """About five of 1,000 items a basket, with popularity falling as 1 / rank."""

    def rows(random: np.random.Generator) -> pd.DataFrame:
        basket = np.arange(count).repeat(1 + random.poisson(4.5, count))
        popularity = 1 / np.arange(1, 1001)
        item = random.choice([f"product {rank}" for rank in range(1000)], basket.size, p=popularity / popularity.sum())
        return pd.DataFrame({"basket_id": basket, "item": item}).drop_duplicates()

    return _one_file(f"baskets_{count}", rows)


def scores(digits: int) -> str:
    """20 million scores, 10% of them positive."""

    def rows(random: np.random.Generator) -> pd.DataFrame:
        score = random.beta(1, 9, 20_000_000)
        return pd.DataFrame({"score": score.round(digits), "label": (random.random(score.size) < score).astype(int)})

    return _one_file(f"scores_{digits}", rows)


def survey(count: int) -> str:
    """Dense baskets: 20 answers each, 70% of them yes."""

    def rows(random: np.random.Generator) -> pd.DataFrame:
        answers = np.where(random.random((count, 20)) < 0.7, "yes", "no")
        items = np.char.add([f"q{question}=" for question in range(20)], answers)
        return pd.DataFrame({"basket_id": np.arange(count).repeat(20), "item": items.ravel()})

    return _one_file(f"survey_{count}", rows)
