"""Hands the files of a source to the reader for their format."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import without_credentials
from blocklift_sql.inputs.sources.changes import unchanged, watch
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.copies import refuse_copies
from blocklift_sql.inputs.sources.delimited import open_delimited
from blocklift_sql.inputs.sources.json_records import open_json
from blocklift_sql.inputs.sources.listing import Listing, list_files
from blocklift_sql.inputs.sources.loading import reading
from blocklift_sql.inputs.sources.parquet import open_parquet
from blocklift_sql.inputs.sources.parts import STANDARD_INPUT, Export, find_export
from blocklift_sql.inputs.sources.source import Fact, Source
from blocklift_sql.inputs.sources.table_formats import open_table_format
from blocklift_sql.inputs.sources.workbooks import open_workbooks
from blocklift_sql.inputs.workspace import Workspace


def open_files(workspace: Workspace, text: str, role: str, stated: Conventions) -> Source:
    name = "standard input" if text in STANDARD_INPUT else without_credentials(text)
    with reading(name, "Check the path and its permissions."):
        is_piped = text in STANDARD_INPUT or Path(text).is_fifo()
        found = _saved(workspace, text) if is_piped else list_files(workspace, text, role)
        if table := open_table_format(workspace, text, found):
            return table
        export = find_export(workspace, name, found)
        require_unchanged = unchanged(workspace, export)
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
            counted = Fact("parts_read", "note", len(export.parts), f"Parts read from {name}.")
            loaded = replace(loaded, facts=(*loaded.facts, counted))
        if source.why_not_live:
            return replace(loaded, live_relation=None)
        return watch(loaded, export, found) if found.root and loaded.live_relation else loaded

    is_read_again = export.parts[0].format == "Parquet"
    return replace(source, loader=load, require_unchanged=require_unchanged if is_read_again else None)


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
