"""The files that users' own SQL reads. Output must not replace them, and a project may read only its own."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
from msgspec import structs
from sqlglot import TokenType, exp, tokenize
from sqlglot.errors import SqlglotError

from blocklift_sql.compiler import parsing
from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import is_address
from blocklift_sql.inputs.expressions import parsed, split_name
from blocklift_sql.inputs.settings import Settings

_QUOTED = (TokenType.STRING, TokenType.IDENTIFIER)
_READERS = re.compile(r"read_?(csv|json|ndjson|parquet|text|blob|xlsx)\w*|parquet_scan|glob")
_FILE = re.compile(r"(?i).*([/\\*].*|\.(csv|tsv|parquet|(nd)?json|jsonl|xlsx|gz|zst|db|ddb|duckdb)(\?.*)?)", re.DOTALL)


def mentioned_paths(settings: Settings, workspace: duckdb.DuckDBPyConnection) -> list[Path]:
    """Paths and patterns in a SELECT, an expression or a relation, or in a view behind one.
    They are gathered during the run, while connections are open and the folder is the same."""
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
        tokens = tokenize(sql, "duckdb") if "from" in sql.lower() else []  # The dialect is slow to load.
        start = next((at for at, token in enumerate(tokens) if token.token_type == TokenType.FROM), len(tokens))
        for token in tokens[start:]:
            if token.token_type in _QUOTED and "\0" not in token.text and any(mark in token.text for mark in "./\\"):
                yield token.text


def confined(value: Any, setting: str, project: Path) -> Any:
    """The setting, with the files that it reads found from the project's folder.
    A project file may come from someone else, so its expressions read only files in that folder."""
    if isinstance(value, list):
        return [confined(each, setting, project) for each in value]
    text, given_name = split_name(value) if isinstance(value, str) else ("", "")
    if given_name:
        found = confined(text, setting, project)
        return value if found == text else f"{found} as {identifier(given_name)}"
    tree = parsed(text)
    if tree is None:
        return value
    folder = project.parent.resolve()
    for node in file_nodes(tree):
        if (name := _file_name(node)) is None or not _is_inside(name, folder):
            raise InputError(
                f"{project}: {setting} reads {name or parsing.write(node)}, which is not a file in the project's "
                f"folder. Move the file there and name it in quotes, or give {setting} as an option."
            )
    return with_full_paths(tree, folder)[0] if file_nodes(tree) and folder != Path.cwd().resolve() else value


def with_full_paths(tree: exp.Expr, folder: Path) -> tuple[str, list[Path]]:
    """The SQL with each local file found from this folder, and those files or patterns."""
    tree, paths = tree.copy(), []
    for node in file_nodes(tree):
        if (name := _file_name(node)) is None or is_address(name):
            continue
        paths.append(folder / os.path.expanduser(name))  # noqa: PTH111  pathlib raises on an unknown user.
        if isinstance(node, exp.Table):
            node.set("this", exp.to_identifier(str(paths[-1]), quoted=True))
            node.set("db", None)
            node.set("catalog", None)
        else:
            node.set("this", str(paths[-1]))
    return parsing.write(tree), paths


def file_nodes(tree: exp.Expr) -> list[exp.Expr]:
    tables = tree.find_all(exp.Table, exp.Lateral, exp.Summarize, exp.Describe, exp.Command)
    return [node for table in tables for node in _files(table)]


def _file_name(node: exp.Expr) -> str | None:
    return _dotted(node) if isinstance(node, exp.Table) else node.name if node.is_string else None


def _files(table: exp.Expr) -> list[exp.Expr]:
    """What may name a file. Anything but quoted text could name any file at all."""
    read = table.this
    if isinstance(read, exp.Subquery | exp.Unnest | exp.Explode | exp.GenerateSeries | exp.Table | exp.Select):
        return []
    if isinstance(table, exp.Table) and isinstance(read, exp.Identifier):
        return [table] if _FILE.fullmatch(_dotted(table)) else []
    name = read.name if isinstance(read, exp.Anonymous) else type(read).__name__
    if _READERS.fullmatch(name.lower()) and (first := next(read.iter_expressions(), None)):
        return list(first.expressions) if isinstance(first, exp.Array) else [first]
    return [read if isinstance(read, exp.Expr) else table]


def _dotted(table: exp.Table) -> str:
    return ".".join(part.name for part in table.parts)


def _is_inside(name: str, folder: Path) -> bool:
    if is_address(name) or name.startswith(("~", "file:")) or not (folder / name).resolve().is_relative_to(folder):
        return False
    matches = glob.glob(name, root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207  It may be absolute.
    return all((folder / match).resolve().is_relative_to(folder) for match in matches)
