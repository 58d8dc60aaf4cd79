"""The data that benchmarks run on. Each shape is simulated once and kept."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

import blocklift_sql as bl

DATA = Path(os.environ.get("BLOCKLIFT_BENCHMARK_DATA", Path(__file__).parent / "data"))
TABLES = ("votes", "voters", "items")
Files = dict[str, str]


def kept(name: str, build: Callable[[Path], object]) -> Path:
    folder = DATA / name
    if not folder.exists():
        draft = DATA / f"{name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        build(draft)
        draft.rename(folder)
    return folder


def simulated(voters: int, ballots: int, blocks: int = 20, attributes: int = 40) -> Files:
    """Votes in voter order, 50 a ballot and 10% selected, on 12,000 items with about 4 attributes each."""
    scenario = {
        "items": [{"count": 12_000}],
        "random_attributes": attributes,
        "attribute_share": 4 / attributes,
        "blocks": [{"name": f"b{number}", "voters": voters // blocks} for number in range(blocks)],
        "ballots": ballots,
        "base_rate": 0.1,
    }

    def build(folder: Path) -> None:
        bl.simulate(folder, scenario)
        for table in ("voters", "items"):
            duckdb.read_csv(str(folder / f"{table}.csv")).write_parquet(str(folder / f"{table}.parquet"))

    folder = kept(f"{voters}x{ballots}_{blocks}x{attributes}", build)
    return {table: str(folder / f"{table}.parquet") for table in TABLES}


def heavy(millions: int = 20) -> Files:
    return simulated(500 * millions, 40)


def light(millions: int = 20) -> Files:
    return simulated(20_000 * millions, 1)


def _derived(files: Files, name: str, queries: dict[str, str], extension: str = "parquet") -> Files:
    def build(folder: Path) -> None:
        for table, query in queries.items():
            duckdb.execute(f"copy ({query.format(repr(files[table]))}) to '{folder / table}.{extension}'")

    folder = kept(f"{Path(files['votes']).parent.name}_{name}", build)
    return files | {table: f"{folder / table}.{extension}" for table in queries}


def with_text_ids(files: Files) -> Files:
    voter, item = "'voter-' || voter_id as voter_id", "'item-' || item_id as item_id"
    columns = {"votes": f"{voter}, {item}", "voters": voter, "items": item}
    return _derived(files, "text", {table: f"select * replace ({columns[table]}) from {{}}" for table in TABLES})


def shuffled(files: Files) -> Files:
    return _derived(files, "shuffled", {"votes": "from {} order by hash(hash(voter_id, item_id))"})


def as_csv(files: Files) -> Files:
    return _derived(files, "csv", dict.fromkeys(TABLES, "from {}"), "csv")


def as_report(files: Files, name: str, above: str = "", totals: bool = False) -> Files:
    """The votes of CSV files under a title, or over their totals."""

    def build(folder: Path) -> None:
        with (folder / "votes.csv").open("w") as target, Path(files["votes"]).open() as source:
            target.write(above)
            shutil.copyfileobj(source, target)
            if totals:
                votes = duckdb.read_csv(files["votes"])
                [(total,)] = votes.sum("selected::int").fetchall()
                cells = [str(total) if column == "selected" else "" for column in votes.columns[1:]]
                target.write(",".join(["Total", *cells]) + "\n")

    return files | {"votes": str(kept(f"{Path(files['votes']).parent.name}_{name}", build) / "votes.csv")}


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
