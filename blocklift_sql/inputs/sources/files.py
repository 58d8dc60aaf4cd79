"""Hands the files of a source to the reader for their format, and notices if they change afterwards."""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import duckdb

from blocklift_sql.compiler.quoting import literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import without_credentials
from blocklift_sql.inputs.sources.commits import commit_logs
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.delimited import open_delimited
from blocklift_sql.inputs.sources.json_records import open_json
from blocklift_sql.inputs.sources.listing import (
    CLUTTER,
    HIDDEN_DATA,
    LOG_FOLDERS,
    NULL_FOLDERS,
    Listing,
    hidden_by,
    list_files,
)
from blocklift_sql.inputs.sources.parquet import open_parquet
from blocklift_sql.inputs.sources.parts import COPY_MARK, STANDARD_INPUT, Export, find_export, lookalikes, refuse_copies
from blocklift_sql.inputs.sources.source import Fact, Source, reading
from blocklift_sql.inputs.sources.table_formats import DUCKLAKE_FILE, open_table_format
from blocklift_sql.inputs.sources.workbooks import open_workbooks
from blocklift_sql.inputs.workspace import Workspace

_HIDDEN = "Left out for a name that starts with _ or a dot. Rename any that should be read: "
_UNCOMMITTED = "Parts left out because their writer never committed them, or replaced them, such as "


def open_files(workspace: Workspace, text: str, role: str, stated: Conventions) -> Source:
    name = "standard input" if text in STANDARD_INPUT else without_credentials(text)
    with reading(name, "Check the path and its permissions."):
        is_piped = text in STANDARD_INPUT or Path(text).is_fifo()
        found = _saved(workspace, text) if is_piped else list_files(workspace, text, role)
        if table := open_table_format(workspace, text, found):
            return table
        export = find_export(workspace, name, found)
        require_unchanged = _unchanged(workspace, export)
        refuse_copies(workspace, export)
    source = _open(workspace, replace(export, files=()) if is_piped else export, stated)
    if name != text or is_piped:
        source = replace(source, why_not_live="it can be read only once" if is_piped else "its URL holds credentials")

    def load(opened: Source, columns: list[str]) -> Source:
        try:
            loaded = replace(opened, loader=source.loader).load(columns)
        finally:
            require_unchanged()
        if found.root:
            loaded = replace(loaded, facts=(*loaded.facts, *_folder_facts(export, found)))
        if source.why_not_live:
            return replace(loaded, live_relation=None)
        return _watch(loaded, export, found) if found.root and loaded.live_relation else loaded

    is_read_again = export.parts[0].format == "Parquet"
    check = require_unchanged if is_read_again else None
    return replace(source, loader=load, require_unchanged=check, lacks_collations=True)


def _folder_facts(export: Export, found: Listing) -> Iterator[Fact]:
    """A live view finds the same in folder_checks.sql."""
    yield Fact("parts_read", "note", len(export.parts), f"Parts read from {export.name}.")
    if hidden := sorted({hidden_by(found.below(file)) for file, size in found.sizes.items() if size} - {""}):
        yield Fact("hidden_data", "warning", len(hidden), f"{export.name}: {_HIDDEN}{', '.join(hidden)}")
    if export.uncommitted:
        example = found.below(export.uncommitted[0])[1:]
        yield Fact("parts_uncommitted", "note", len(export.uncommitted), f"{export.name}: {_UNCOMMITTED}{example}.")


def _open(workspace: Workspace, export: Export, stated: Conventions) -> Source:
    match export.parts[0].format:
        case "Parquet":
            return open_parquet(workspace, export)
        case "JSON":
            return open_json(workspace, export, stated.encoding)
        case "Excel":
            return open_workbooks(workspace, export, stated)
        case _:
            return open_delimited(workspace, export, stated)


def _saved(workspace: Workspace, text: str) -> Listing:
    """A pipe can be read only once, and the readers look ahead."""
    copy = workspace.scratch / workspace.new_name("pipe")
    if text in STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a table into the command, or name a file.")
    with copy.open("wb") as target:
        if text in STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, target)
        else:
            with Path(text).open("rb") as pipe:
                shutil.copyfileobj(pipe, target)
    return Listing({copy.as_posix(): copy.stat().st_size})


def _unchanged(workspace: Workspace, export: Export) -> Callable[[], None]:
    """A function that raises once a part is no longer as it is now."""

    def stamps() -> object:
        if export.parts[0].remote:
            query = "select filename, size, epoch_us(last_modified) from read_blob(?) order by filename"
            return workspace.connection.execute(query, [[part.pattern for part in export.parts]]).fetchall()
        states = (Path(part.location).stat() for part in export.parts)
        return [(state.st_ino, state.st_size, state.st_mtime_ns) for state in states]

    before = stamps()

    def require_unchanged() -> None:
        try:
            if stamps() == before:
                return
        except (OSError, duckdb.IOException):
            pass
        raise InputError(f"{export.name} changed while it was being read. Wait until it is written, and run again.")

    return require_unchanged


def _watch(loaded: Source, export: Export, found: Listing) -> Source:
    """With checks that compare the files that its live relation reads with those that are there."""
    follows = export.pattern and literal(export.pattern) in (loaded.live_relation or "")
    judged = {*(part.location for part in export.parts), *export.uncommitted}
    checks = render(
        "sources/folder_checks.sql",
        source=loaded,
        watched=found.watched,
        patterns=[export.pattern] if follows else [part.pattern for part in export.parts],
        passed_over=[file for file, size in found.sizes.items() if size and file not in judged],
        told_apart=[part.location for part in lookalikes(export)],
        root=export.root,
        logs=commit_logs(found, list(judged)),
        clutter=CLUTTER,
        null_folders=NULL_FOLDERS,
        hidden_data=HIDDEN_DATA,
        log_folders=LOG_FOLDERS,
        ducklake_file=DUCKLAKE_FILE,
        messages={"hidden": _HIDDEN, "uncommitted": _UNCOMMITTED},
        copy_mark=COPY_MARK,
    )
    return replace(loaded, live_checks=(*loaded.live_checks, checks))
