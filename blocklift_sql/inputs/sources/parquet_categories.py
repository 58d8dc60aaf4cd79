"""Ordered categories in a Parquet file. pandas notes that a column has an order, but DuckDB reads only its text."""

import json
from contextlib import suppress

from blocklift_sql.inputs.sources.columns import clean_name
from blocklift_sql.inputs.workspace import Workspace

UNKNOWN_ORDER = ("",)


def ordered_columns(workspace: Workspace, file: str) -> dict[str, tuple[str, ...]]:
    query = "select value from parquet_kv_metadata($1) where key = 'pandas'"
    for (note,) in workspace.connection.execute(query, [file]).fetchall():
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # Any program may have written it.
            ordered = (each for each in json.loads(note)["columns"] if (each["metadata"] or {}).get("ordered"))
            return {clean_name(each["field_name"]): UNKNOWN_ORDER for each in ordered}
    return {}
