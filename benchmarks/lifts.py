"""Rules and curves, beside the libraries that people use for them. Ours start from a Parquet file."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise

import duckdb
import fim
import numpy as np
import pandas as pd
from sklearn import metrics

import blocklift_sql as bl
from benchmarks import shapes
from benchmarks.timing import Comparison, cpu_medians


def _our_rules(file: str, support: float, longest: int) -> int:
    with closing(bl.rules(file, min_support=support, max_length=longest)) as result:
        result.summary()
        return len(result.rules)


def _as_lists(file: str) -> list[list[str]]:
    """The quickest way found, which relies on the rows being in basket order."""
    rows = pd.read_parquet(file, read_dictionary=["item"])
    items = rows.item.tolist()
    starts = np.flatnonzero(np.diff(rows.basket_id, prepend=-1, append=-1)).tolist()
    return [items[start:end] for start, end in pairwise(starts)]


def _pyfim(file: str, support: float, longest: int) -> int:
    lengths = {"zmin": 2} | ({"zmax": longest} if longest else {})
    # Mode o counts support over both sides of a rule, as everyone else does.
    return len(fim.fpgrowth(_as_lists(file), target="r", supp=100 * support, conf=0, report="scl", mode="o", **lengths))


def _beside_pyfim(case: str, limit: float, *job: object) -> Comparison:
    found: set[int] = set()
    ours, theirs = cpu_medians(lambda: found.add(_our_rules(*job)), lambda: found.add(_pyfim(*job)))
    assert len(found) == 1, f"different numbers of rules: {found}"
    return Comparison(case, ours, "pyfim", theirs, limit)


def rules() -> Iterator[Comparison]:
    yield _beside_pyfim("Sparse rules, 1 million baskets", 0.5, shapes.baskets(1_000_000), 0.001, 3)
    for count in (4_000, 20_000):
        yield _beside_pyfim(f"Dense rules, {count:,} baskets", 6, shapes.survey(count), 0.1, 0)


def _our_curve(file: str) -> None:
    with closing(bl.curve(file)) as result:
        result.summary()


def _scikit_learn(scores: np.ndarray, labels: np.ndarray) -> None:
    metrics.roc_auc_score(labels, scores)
    metrics.average_precision_score(labels, scores)
    metrics.confusion_matrix(labels, scores >= 0.5)
    np.bincount(np.searchsorted(np.quantile(scores, np.arange(1, 10) / 10), scores), labels)


def curve() -> Iterator[Comparison]:
    for name, digits, limit in (("distinct", 15, 0.5), ("tied", 3, 0.2)):
        file = shapes.scores(digits)
        columns = duckdb.read_parquet(file).fetchnumpy()
        peer = partial(_scikit_learn, columns["score"], columns["label"])
        ours, theirs = cpu_medians(partial(_our_curve, file), peer)
        yield Comparison(f"Curve, 20 million {name} scores", ours, "scikit-learn, from memory", theirs, limit)
