"""pandas, Polars and Arrow frames, and DuckDB relations. No frame library is imported here."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from typing import Any

import duckdb

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.columns import (
    clean_name,
    distinct_names,
    positions,
    renamed,
    require_once,
    types_of,
    with_clean_names,
)
from blocklift_sql.inputs.sources.source import Source, cause, empty, in_place, reading, register_stream, store
from blocklift_sql.inputs.workspace import Workspace

_MEND = "Give each column one plain type, such as text or integer."
_EXACT_IN_A_DOUBLE = 2**53


def open_frame(workspace: Workspace, frame: Any, role: str) -> Source:
    if isinstance(frame, duckdb.DuckDBPyRelation):
        return open_relation(workspace, frame, f"the {role} relation")
    name = f"the {role} frame"
    library = type(frame).__module__.partition(".")[0]
    if library == "polars" and hasattr(frame, "collect"):
        frame = frame.collect()
    if hasattr(frame, "reset_index") and any(key not in (None, *frame.keys()) for key in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if hasattr(frame, "isetitem"):
        frame = _with_plain_columns(frame)
    can_rescan = any(hasattr(frame, method) for method in ("reset_index", "lazy", "to_batches"))
    if hasattr(frame, "__arrow_c_stream__") and not can_rescan:
        return _open_stream(workspace, frame, name)
    orders = _orders(frame)
    view = workspace.new_name("frame")
    try:
        workspace.connection.register(view, frame)
        names = workspace.connection.sql(f"from {view}").columns
    except (duckdb.Error, ImportError, TypeError) as error:
        # DuckDB scans Polars and Arrow through pyarrow, which may not be installed.
        if hasattr(frame, "__arrow_c_stream__") and not sys.modules.get("pyarrow"):
            return replace(_open_stream(workspace, frame, name), orders=orders)
        if hasattr(frame, "columns"):
            raise InputError(f"Can't read {name}: {cause(error)}. {_MEND}") from error
        raise InputError(
            f"{role} is a {type(frame).__name__}, which is not a source. Give a path, a pandas, Polars or "
            "Arrow frame, or a DuckDB relation."
        ) from error
    relation = with_clean_names(view, names)
    # DuckDB renames duplicates, so ask the frame for its own names.
    own = [str(column) for column in getattr(frame, "column_names", getattr(frame, "columns", names))]
    return Source(
        name=name,
        relation=relation,
        columns=types_of(workspace.connection.sql(f"from {relation}")),
        orders=orders,
        lacks_collations=True,
        loader=in_place({name: own if all(own) else names}),
    )


def _orders(frame: Any) -> dict[str, tuple[str, ...]]:
    """DuckDB doesn't say whether a category is ordered, and reads those of Polars and Arrow as plain text."""
    found: dict[Any, Any] = {}
    if hasattr(frame, "isetitem"):
        kinds = ((name, kind) for name, kind in frame.dtypes.items() if kind.name == "category")
        found = {name: kind.categories if kind.ordered else () for name, kind in kinds}
    elif hasattr(frame, "lazy"):
        found = {name: kind.categories for name, kind in frame.schema.items() if type(kind).__name__ == "Enum"}
    elif hasattr(frame, "column_names"):
        for name, column in zip(frame.column_names, frame.columns, strict=True):
            if getattr(column.type, "ordered", False):
                whole = column.combine_chunks() if hasattr(column, "chunks") else column
                found[name] = whole.dictionary.to_pylist()
    return {
        clean_name(str(name)): tuple(labels)
        for name, labels in found.items()
        if all(isinstance(label, str) for label in labels)
    }


def open_relation(workspace: Workspace, relation: duckdb.DuckDBPyRelation, name: str) -> Source:
    """A relation of another connection, from which `load` streams just the columns that it needs."""
    mend = "Check that it runs in DuckDB, and that its connection is still open."
    with reading(name, mend):
        names, types = relation.columns, relation.types

    def load(source: Source, columns: list[str]) -> Source:
        require_once({name: names}, columns)
        with reading(name, mend):
            view = register_stream(workspace, relation.project(renamed(names, columns)))
            try:
                return store(workspace, source, view, columns)
            finally:
                workspace.connection.unregister(view)

    columns = {column: str(types[positions(names, column)[0]]) for column in distinct_names(names)}
    return Source(name=name, relation=empty(columns), columns=columns, loader=load)


def _open_stream(workspace: Workspace, stream: Any, name: str) -> Source:
    with reading(name, _MEND):
        view = register_stream(workspace, stream)
        names = workspace.connection.sql(f"from {view}").columns
        relation = with_clean_names(view, names)
        types = types_of(workspace.connection.sql(f"from {relation}"))

    # A stream can't be read again, so every column is kept for a later load.
    @cache
    def drained() -> Source:
        with reading(name, _MEND):
            return store(workspace, source, relation, list(types))

    def load(_: Source, columns: list[str]) -> Source:
        require_once({name: names}, columns)
        return drained()

    source = Source(name=name, relation=empty(types), columns=types, loader=load)
    return source


def _with_plain_columns(frame: Any) -> Any:
    """Converts the pandas columns that DuckDB would refuse, or would round to the type of a sample.
    The user's frame is left as it is, and shares the columns that need no change."""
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
