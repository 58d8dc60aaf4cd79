"""Turns whatever the user has into relations. Nothing else knows about files and frames."""

import os
from typing import Any

from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.database import open_table
from blocklift_sql.inputs.sources.files import open_files
from blocklift_sql.inputs.sources.frames import open_frame
from blocklift_sql.inputs.sources.parts import names_files
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace

__all__ = ["Source", "open_source"]


def open_source(workspace: Workspace, value: object, role: str, *, database: object = None, **stated: Any) -> Source:
    """Read the header or schema of a source. `role` names it in messages, such as "votes".
    The keywords are those of `Conventions`."""
    if not isinstance(value, str | os.PathLike):
        return open_frame(workspace, value, role)
    if database is not None and isinstance(value, str) and not names_files(value):
        return open_table(workspace, database, value, role)
    return open_files(workspace, os.fspath(value), role, Conventions(**stated))
