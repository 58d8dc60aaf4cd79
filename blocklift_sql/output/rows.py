"""A small table as Python rows."""

from typing import Any

import duckdb

Row = dict[str, Any]


def records(relation: duckdb.DuckDBPyRelation) -> list[Row]:
    columns = relation.columns
    return [dict(zip(columns, row, strict=True)) for row in relation.fetchall()]
