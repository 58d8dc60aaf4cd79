"""A project file may come from someone else, so its expressions read only files in its own folder."""

import glob
import re
from pathlib import Path
from typing import Any

from sqlglot import exp

from blocklift_sql.compiler import parsing
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import is_address
from blocklift_sql.inputs.expressions import parsed

_READERS = re.compile(r"read_?(csv|json|ndjson|parquet|text|blob|xlsx)\w*|parquet_scan|glob")
_FILE = re.compile(r"(?i).*([/\\*].*|\.(csv|tsv|parquet|(nd)?json|jsonl|xlsx|gz|zst|db|ddb|duckdb)(\?.*)?)", re.DOTALL)


def confined(value: Any, setting: str, project: Path) -> Any:
    """The setting, with the files that it reads found from the project's folder."""
    if isinstance(value, list):
        return [confined(each, setting, project) for each in value]
    tree = parsed(value) if isinstance(value, str) else None
    if tree is None:
        return value
    folder = project.parent.resolve()
    named = [
        node
        for table in tree.find_all(exp.Table, exp.Lateral, exp.Summarize, exp.Describe, exp.Command)
        for node in _files(table)
    ]
    for node in named:
        name = _dotted(node) if isinstance(node, exp.Table) else node.name if node.is_string else None
        if name is None or not _is_inside(name, folder):
            raise InputError(
                f"{project}: {setting} reads {name or parsing.write(node)}, which is not a file in the project's "
                f"folder. Move the file there and name it in quotes, or give {setting} as an option."
            )
        if isinstance(node, exp.Table):
            node.set("this", exp.to_identifier(str(folder / name), quoted=True))
            node.set("db", None)
            node.set("catalog", None)
        else:
            node.set("this", str(folder / name))
    return parsing.write(tree) if named and folder != Path.cwd().resolve() else value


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
