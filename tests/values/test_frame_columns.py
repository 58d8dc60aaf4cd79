"""Columns of frames that hold more than one plain type."""

from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import blocklift_sql as bl

SCALE = ["Never", "Sometimes", "Often", "Always"]


@pytest.mark.parametrize(
    ("usual", "odd", "text"),
    [(3, Decimal("3.5"), "3.5"), (0, 0.4, "0.4"), (Decimal("1.0"), Decimal("0.125"), "0.125"), (1, 2**40, str(2**40))],
)
def test_a_rare_value_in_an_object_column_is_exact(computed, usual, odd, text):
    values = [usual] * 5000
    values[1234], values[7] = odd, None
    frame = pd.DataFrame({"x": pd.Series(values, dtype=object)})
    assert set(computed(frame, "x")) == {str(int(usual)), text, None}
    assert frame.x.tolist() == values


ORDERED = {
    "pandas": lambda: pd.DataFrame({"answer": pd.Categorical(SCALE, SCALE, ordered=True)}),
    "polars": lambda: pl.DataFrame({"answer": pl.Series(SCALE, dtype=pl.Enum(SCALE))}),
    "arrow": lambda: pa.table(ORDERED["pandas"]()),
    "duckdb": lambda: duckdb.sql(f"select unnest({SCALE})::enum{tuple(SCALE)} as answer"),
}


@pytest.mark.parametrize("make", ORDERED.values(), ids=ORDERED)
def test_an_ordered_category_is_compared_in_its_order(computed, make):
    assert computed(make(), "answer >= 'Often'") == ["false", "false", "true", "true"]
    assert computed(make(), "coalesce(answer, 'Never') between 'Never' and 'Sometimes'")[1:3] == ["true", "false"]


@pytest.mark.parametrize("expression", ["answer >= 'Ofen'", "greatest(answer, 'Often')"])
def test_what_has_no_place_in_the_order_is_refused(computed, expression):
    with pytest.raises(bl.InputError, match="in the order 'Never', 'Sometimes'"):
        computed(ORDERED["pandas"](), expression)


def test_an_order_that_parquet_hides_is_not_replaced_by_the_alphabet(computed, tmp_path):
    ORDERED["pandas"]().to_parquet(file := tmp_path / "answers.parquet")
    assert computed(file, "answer = 'Often'") == ["false", "false", "true", "false"]
    with pytest.raises(bl.InputError, match="its order can't be read"):
        computed(file, "answer >= 'Often'")


def test_an_unordered_category_is_text(computed):
    frame = pd.DataFrame({"day": pd.Categorical(["20/12/2024", "13/01/2025"])})
    assert computed(frame, "day >= '2025-01-01'") == ["false", "true"]


def test_bins_periods_and_sparse_columns(computed):
    frame = pd.DataFrame(
        {
            "band": pd.cut([7, 50, np.nan], [5, 10, 100]),
            "month": pd.PeriodIndex(["2025-01", "2025-02", None], freq="M"),
            "rare": pd.arrays.SparseArray([0, 1, 0]),
            "span": pd.arrays.IntervalArray.from_breaks([0, 1, 2, 3]),
            "unused": [1j, 2j, 3j],
        }
    )
    assert computed(frame, "band") == ["(5, 10]", "(10, 100]", None]
    assert computed(frame, "band > '(5, 10]'") == ["false", "true", None]
    assert computed(frame, "month") == ["2025-01", "2025-02", None]
    assert computed(frame, "rare") == ["0", "1", "0"]
    assert computed(frame, "span")[0] == "(0, 1]"


def test_any_collection_is_a_list(computed):
    cells = [{"b", "a"}, pd.array(["a", None, "c"]), frozenset("a"), np.array(["d"]), "lone", None, [1, 0.5]]
    frame = pd.DataFrame({"tags": pd.Series(cells, dtype=object)})
    assert computed(frame, "array_to_string(tags, '+')") == ["a+b", "a+c", "a", "d", "lone", None, "1+0.5"]
