"""Parquet files, read where they lie."""

from blocklift_sql.compiler.templates import render
from blocklift_sql.inputs.sources.columns import distinct_names, positions, types_of, with_clean_names
from blocklift_sql.inputs.sources.loading import in_place, reading
from blocklift_sql.inputs.sources.parts import Export
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace

_MEND = "If it is damaged, cut short or not Parquet at all, export it again."


def open_parquet(workspace: Workspace, export: Export) -> Source:
    def scan(patterns: list[str], partitions: list[str], by_name: bool = False) -> str:
        context = {"patterns": patterns, "partitions": partitions, "root": export.root, "by_name": by_name}
        return f"({render('sources/parquet.sql', **context)})"

    schemas, headers = [], {}
    for part in export.parts:
        with reading(part.name, _MEND):
            schema = types_of(workspace.connection.sql(scan([part.pattern], [])))
        schemas.append(schema)
        headers[part.name] = list(schema)
    own = distinct_names(name for schema in schemas for name in schema)
    for part in export.parts:
        headers[part.name] += [key for key in export.partitions(part) if not positions(own, key)]
    partitions = distinct_names(name for header in headers.values() for name in header if not positions(own, name))

    # Left to itself DuckDB casts every part to the first one's types, which rounds 0.6 to 1.
    alike = all(schema == schemas[0] for schema in schemas)
    patterns = [part.pattern for part in export.parts]
    if export.pattern and alike and (not export.files or len(export.files) == len(patterns)):
        patterns = [export.pattern]
    relation = scan(patterns, partitions, by_name=not alike)
    with reading(export.name, _MEND):
        relation = with_clean_names(relation, workspace.connection.sql(relation).columns)
        columns = types_of(workspace.connection.sql(relation))
    return Source(
        name=export.name,
        relation=relation,
        columns=columns,
        files=export.files,
        live_relation=relation,
        loader=in_place(headers),
    )
