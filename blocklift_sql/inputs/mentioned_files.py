"""Finds the files that users' own SQL reads: in a SELECT, an expression or a relation, or in a view behind one."""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import duckdb
from msgspec import structs
from sqlglot import TokenType, tokenize
from sqlglot.errors import SqlglotError

from blocklift_sql.compiler.templates import render
from blocklift_sql.inputs.settings import Settings

_QUOTED = (TokenType.STRING, TokenType.IDENTIFIER)


def mentioned_paths(settings: Settings, workspace: duckdb.DuckDBPyConnection) -> list[Path]:
    """Paths and patterns. They are gathered during the run, while connections are open and the folder is the same."""
    values = [each for value in structs.astuple(settings) for each in (value if isinstance(value, list) else [value])]
    texts = [value for value in values if isinstance(value, str)]
    homes = [workspace] if isinstance(settings.database, str | os.PathLike) else []
    definitions: list[tuple[str, str]] = []
    for value in [*homes, *values]:
        with suppress(duckdb.Error):
            if isinstance(value, duckdb.DuckDBPyConnection):
                definitions += value.execute(render("engines/duckdb_definitions.sql")).fetchall()
            elif isinstance(value, duckdb.DuckDBPyRelation):
                texts.append(value.sql_query())
                # A relation doesn't give away its connection, but runs a subquery there.
                listed = (
                    f"count(*), (select list((name, definition)) from ({render('engines/duckdb_definitions.sql')}))"
                )
                definitions += value.limit(0).aggregate(listed).fetchall()[0][1] or []
    for text in texts:  # It grows, by the definitions that each text may name.
        texts += [sql for name, sql in definitions if name.lower() in text.lower() and sql not in texts]
    return [Path(os.path.expanduser(name)).absolute() for text in texts for name in _file_names(text)]  # noqa: PTH111


def files_at(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207  The pattern is absolute.
        if os.path.isfile(path):  # noqa: PTH113  Any text may be here, and pathlib raises on a long one.
            yield path


def _file_names(sql: str) -> Iterator[str]:
    """Quoted text after FROM that looks like a path. A few too many do no harm."""
    with suppress(SqlglotError):
        tokens = tokenize(sql, "duckdb")
        start = next((at for at, token in enumerate(tokens) if token.token_type == TokenType.FROM), len(tokens))
        for token in tokens[start:]:
            if token.token_type in _QUOTED and "\0" not in token.text and any(mark in token.text for mark in "./\\"):
                yield token.text
