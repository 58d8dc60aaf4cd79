"""Hands the files of a source to the reader for their format."""

from dataclasses import replace

from blocklift_sql.inputs.addresses import without_credentials
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.delimited import open_delimited
from blocklift_sql.inputs.sources.json_records import open_json
from blocklift_sql.inputs.sources.loading import reading
from blocklift_sql.inputs.sources.parquet import open_parquet
from blocklift_sql.inputs.sources.parts import find_export
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.sources.workbooks import open_workbooks
from blocklift_sql.inputs.workspace import Workspace


def open_files(workspace: Workspace, text: str, role: str, stated: Conventions) -> Source:
    with reading(without_credentials(text), "Check the path and its permissions."):
        export = find_export(workspace, text, role)
    match export.parts[0].format:
        case "Parquet":
            source = open_parquet(workspace, export)
        case "JSON":
            source = open_json(workspace, export, stated.encoding)
        case "Excel":
            source = open_workbooks(workspace, export, stated)
        case _:
            source = open_delimited(workspace, export, stated)
    if export.name == text:
        return source
    # The URL holds credentials, which must stay out of views and printed SQL.
    return replace(source, loader=lambda _, columns: replace(source.load(columns), live_relation=None))
