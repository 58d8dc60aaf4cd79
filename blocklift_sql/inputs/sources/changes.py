"""Notices files that change: during a run, and under a live view."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import duckdb

from blocklift_sql.compiler.quoting import literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.copies import COPY_MARK, lookalikes
from blocklift_sql.inputs.sources.listing import CLUTTER, Listing
from blocklift_sql.inputs.sources.parts import Export
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace


def unchanged(workspace: Workspace, export: Export) -> Callable[[], None]:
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


def watch(loaded: Source, export: Export, found: Listing) -> Source:
    """With checks that compare the files that its live relation reads with those that are there."""
    follows = export.pattern and literal(export.pattern) in (loaded.live_relation or "")
    read = {part.location for part in export.parts}
    checks = render(
        "sources/folder_checks.sql",
        source=loaded,
        watched=found.watched,
        patterns=[export.pattern] if follows else [part.pattern for part in export.parts],
        passed_over=[file for file, size in found.sizes.items() if size and file not in read],
        told_apart=[part.location for part in lookalikes(export)],
        root=export.root,
        clutter=CLUTTER,
        copy_mark=COPY_MARK,
    )
    return replace(loaded, live_checks=(*loaded.live_checks, checks))
