"""DuckDB table macros for every result table, as a script or installed."""

import os
from functools import cache

from blocklift_sql.analyses.registry import ANALYSES
from blocklift_sql.compiler.quoting import identifier, literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.engines import into_duckdb, scripts
from blocklift_sql.engines.ownership import Existing, mark
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import is_address
from blocklift_sql.publishing.macro_queries import TableMacro, table_macros

_OWNER = "macros"
_HEADING = """-- blocklift-sql: table macros for DuckDB 1.4 or later. Read this file, then ask, for example:
--   from blocklift.findings('votes');
-- Each macro holds the text of its steps, and its arguments choose among them. To read those, use `sql --listing`.
"""


def macros(*, into: object = None, schema: str = "blocklift") -> str:
    """A script of DuckDB table macros, one for each result table, that need no data and no Python.

    With `into`, a DuckDB file or connection, they are installed there too, in one transaction.
    """
    if isinstance(into, str | os.PathLike) and is_address(str(into)):
        raise InputError("Table macros are for DuckDB, so into is a DuckDB file. For a warehouse, use `views`.")
    if into is not None:
        _install(into, schema)
    guard = scripts.refusing_macros([macro.name for macro in _every_macro()], schema, _OWNER)
    statements = ["BEGIN", f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}", guard, *_creating(schema), "COMMIT"]
    return _HEADING + "\n" + ";\n\n".join(statements) + ";\n"


@cache
def _every_macro() -> list[TableMacro]:
    return [macro for each in ANALYSES.values() if each.signature for macro in table_macros(each, each.signature)]


def _creating(*home: str) -> list[str]:
    return [
        f"CREATE OR REPLACE MACRO {identifier(*home, macro.name)}{macro.definition};\n"
        f"COMMENT ON MACRO TABLE {identifier(*home, macro.name)} IS {literal(f'{macro.about} {mark(_OWNER)}')}"
        for macro in _every_macro()
    ]


def _install(target: object, schema: str) -> None:
    names = {macro.name for macro in _every_macro()}
    with into_duckdb.in_schema(target, schema, "macros") as (connection, database):
        for old in (Existing(*row) for row in connection.execute(render("engines/duckdb_objects.sql")).fetchall()):
            if old.kind == "MACRO" and old.name.lower() in names and old.owner != _OWNER:
                raise InputError(
                    f"The macro {identifier(schema, old.name)} exists, and blocklift did not make it. "
                    "Nothing was changed. Choose another schema, or rename that macro."
                )
        for statement in _creating(database, schema):
            connection.execute(statement)
