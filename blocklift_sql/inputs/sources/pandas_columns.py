"""pandas columns that DuckDB would refuse, or would round to the type of a sample."""

import sys
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

_EXACT_IN_A_DOUBLE = 2**53


def with_plain_columns(frame: Any) -> Any:
    """The user's frame is left as it is, and shares the columns that need no change."""
    plain = frame.copy(deep=False)
    for at, (_, column) in enumerate(frame.items()):
        if (changed := _plain(column)) is not column:
            plain.isetitem(at, changed)
    return plain


def _plain(column: Any) -> Any:
    pandas, kind = sys.modules["pandas"], column.dtype
    if isinstance(kind, pandas.SparseDtype):
        return _plain(column.sparse.to_dense())
    if isinstance(kind, pandas.PeriodDtype | pandas.IntervalDtype) or kind.kind == "c":
        labels = column.astype("category")
        return labels.cat.rename_categories(list(map(str, labels.cat.categories))).cat.as_unordered()
    if isinstance(kind, pandas.CategoricalDtype):
        if kind.categories.inferred_type in ("string", "integer", "floating", "boolean", "empty"):
            return column
        labels = list(map(_text, kind.categories))
        return (
            column.cat.rename_categories(labels) if len(set(labels)) == len(labels) else _plain(column.astype(object))
        )
    if kind == "float16":
        return column.astype("float32")
    return _from_objects(column) if kind == "object" else column


def _from_objects(column: Any) -> Any:
    if sys.modules["pandas"].api.types.infer_dtype(column) in ("string", "boolean", "empty"):
        return column
    present = column.dropna()
    types = set(map(type, present))
    if any(map(_is_collection, types)):
        return _from_collections(column, present, types)
    if all(issubclass(each, Integral | float) and each is not bool for each in types):
        if all(issubclass(each, Integral) for each in types) and present.abs().max() < 2**63:
            return column.astype("Int64")
        if present.abs().max() < _EXACT_IN_A_DOUBLE:
            return column.where(column.notna(), None).astype("float64")
    elif len(types) == 1 and not issubclass(types.pop(), Decimal | datetime):
        return column
    return _each(column, _text)


def _is_collection(kind: type) -> bool:
    return issubclass(kind, Iterable) and not issubclass(kind, str | bytes | bytearray | dict)


def _from_collections(column: Any, present: Any, types: set[type]) -> Any:
    is_gap = sys.modules["pandas"].isna

    def values(cell: Any) -> list[Any]:
        listed = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
        return [each for each in listed if is_gap(each) is not True] if _is_collection(type(cell)) else [cell]

    inner = {type(each) for cell in present for each in values(cell)}
    if len(inner) > 1 or Decimal in inner:
        return _each(column, lambda cell: list(map(_text, values(cell))))
    return column if types == {list} else _each(column, values)


def _each(column: Any, convert: Any) -> Any:
    cells = [None if is_gap else convert(cell) for cell, is_gap in zip(column, column.isna(), strict=True)]
    return sys.modules["pandas"].Series(cells, index=column.index, dtype=object)


def _text(value: Any) -> str:
    """As a file would hold it, so that 7, 7.0 and Decimal("7.00") are one value."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        digits = Decimal(str(value if isinstance(value, Decimal) else float(value)))
        plain = format(digits, "f")
        return plain.rstrip("0").rstrip(".") if "." in plain else plain
    return str(value)
