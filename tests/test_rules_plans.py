"""Every way of counting itemsets gives the same counts, and so the same rules."""

import numpy as np
import pandas as pd
import pytest

import blocklift_sql as bl
from blocklift_sql.analyses.rules import tuning
from tests.support import assert_same_results

random = np.random.default_rng(0)
ANSWERS = pd.DataFrame(random.random((300, 6)) < np.linspace(0.3, 0.8, 6), columns=list("abcdef"))
CASES = ANSWERS.assign(n=random.integers(0, 4, 300), shop=random.choice(list("xxy"), 300))
LISTS = CASES.assign(item=[list(ANSWERS.columns[flags]) for flags in ANSWERS.to_numpy()])
LONG = LISTS.explode("item").rename_axis("basket_id").reset_index()
SHAPES = {
    "repeated items": (pd.concat([LONG, LONG.head(99)]), {"max_length": 0}),
    "slices and targets": (LONG, {"slice_by": "shop", "target_item": ["a", "e"], "max_length": 4}),
    "pairs for a target": (LONG, {"target_item": "c", "max_length": 2}),
    "weighted lists": (LISTS, {"count": "n", "slice_by": "shop", "max_length": 4}),
    "columns": (CASES, {"antecedent": list("abc"), "consequent": "f", "count": "n", "max_length": 0}),
}


def itemsets(result):
    lengths = range(1, result.plan.context["deepest"] + 1)
    tables = (result._engine.table(result.plan, f"itemsets_{length}") for length in lengths)
    return sorted(row for table in tables for row in table.select("itemset, count, occurrences").fetchall())


@pytest.mark.parametrize("shape", SHAPES)
def test_every_plan_gives_the_same_counts(shape, monkeypatch):
    rows, options = SHAPES[shape]
    monkeypatch.setattr(tuning, "LARGEST_BATCH", 37)
    results = {}
    for on_bitsets in (False, True):
        monkeypatch.setattr(tuning, "_bitsets_are_cheaper", lambda *_, answer=on_bitsets: answer)
        results[on_bitsets] = bl.rules(rows, min_support=0.04, **options)
        assert ("item_bitsets" in results[on_bitsets]._engine.fetched) == on_bitsets
    monkeypatch.setattr(tuning, "_cheaper_way", lambda _engine, plan, _length: plan)
    portable = bl.rules(rows, min_support=0.04, **options)
    assert len(portable.rules) > 4
    for result in results.values():
        assert itemsets(result) == itemsets(portable)
        assert_same_results(result, portable, ["rules", "checks"])


def test_dense_baskets_are_counted_on_bitsets_in_little_memory():
    held = np.random.default_rng(0).random((10_000, 14)) < 0.7
    rows = pd.DataFrame(np.argwhere(held), columns=["basket_id", "item"])
    result = bl.rules(rows, min_support=0.1, max_length=0, memory_limit="150MB", threads=1)
    assert "item_bitsets" in result._engine.fetched
    longest = result.rules.order("len(antecedent) desc").select("antecedent, consequent, count").limit(20).fetchall()
    assert len(longest) == 20
    for antecedent, consequent, count in longest:
        assert count == held[:, [*map(int, antecedent), int(consequent)]].all(axis=1).sum()


def test_sparse_baskets_are_not():
    rows = pd.DataFrame({"basket_id": np.arange(4000) // 2, "item": np.arange(4000) % 1000})
    assert "item_bitsets" not in bl.rules(rows, min_support=0)._engine.fetched
