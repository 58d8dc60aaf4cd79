"""pandas, Polars and Arrow frames, and DuckDB relations. No frame library is imported here."""

import sys
from dataclasses import replace
from functools import cache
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
from blocklift_sql.inputs.sources.loading import cause, empty, in_place, reading, store
from blocklift_sql.inputs.sources.pandas_columns import with_plain_columns
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace

_MEND = "Give each column one plain type, such as text or integer."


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
        frame = with_plain_columns(frame)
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
            view = _register_stream(workspace, relation.project(renamed(names, columns)))
            try:
                return store(workspace, source, view, columns)
            finally:
                workspace.connection.unregister(view)

    columns = {column: str(types[positions(names, column)[0]]) for column in distinct_names(names)}
    return Source(name=name, relation=empty(columns), columns=columns, loader=load)


def _register_stream(workspace: Workspace, frame: Any) -> str:
    """The name of a view that can be scanned once. The Arrow C stream needs no pyarrow."""
    view = workspace.new_name("stream")
    workspace.connection.register(view, frame.__arrow_c_stream__())
    return view


def _open_stream(workspace: Workspace, stream: Any, name: str) -> Source:
    with reading(name, _MEND):
        view = _register_stream(workspace, stream)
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
