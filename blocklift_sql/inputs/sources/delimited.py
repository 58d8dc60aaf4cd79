"""CSV and its kin: one strict parse by DuckDB, and a tidy pass first only where that is refused."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import duckdb

from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.columns import distinct_names, positions, require_once
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.layout import SAMPLE_ROWS, Layout, check_delimiter, find_layout
from blocklift_sql.inputs.sources.lines import LONGEST_LINE, codec, read_lines, require_whole
from blocklift_sql.inputs.sources.loading import empty, reading, store
from blocklift_sql.inputs.sources.parts import Export, Part
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.sources.tidy import NumberedRow, parse_rows, tidy
from blocklift_sql.inputs.sources.totals import TOTALS_LABEL
from blocklift_sql.inputs.workspace import Workspace

_REFUSALS = (
    duckdb.InvalidInputException,
    duckdb.IOException,
    duckdb.ConversionException,
    duckdb.NotImplementedException,
    UnicodeError,
)

_THOUSANDS_MARKS = {",": "", ";": "."}


def open_delimited(workspace: Workspace, export: Export, stated: Conventions) -> Source:
    delimiter, encoding = check_delimiter(stated.delimiter), codec(stated.encoding)
    layouts = {}
    for part in export.parts:
        if layout := find_layout(list(islice(read_lines(workspace, part, encoding), SAMPLE_ROWS)), delimiter):
            layouts[part] = layout
            if not layout.on_first_line:  # An unclosed quote would pass for a very long name.
                rows = parse_rows(part.name, read_lines(workspace, part, encoding), layout.delimiter)
                next(islice(rows, layout.rows_above, None))
    headers = headers_of(export, layouts)
    names = distinct_names(name for header in headers.values() for name in header)
    in_place = encoding == "utf-8" and all(layout.on_first_line for layout in layouts.values())
    live = _scan(export, layouts, names) if in_place else None

    def load(source: Source, columns: list[str]) -> Source:
        require_once(headers, columns)
        require_whole(export.parts)
        if live:
            # Whatever DuckDB refuses, the tidy pass mends or explains.
            with suppress(*_REFUSALS):
                loaded = store(workspace, source, _scan(export, layouts, names, wary=True), columns)
                return replace(loaded, live_relation=live)
        rows = {
            part: parse_rows(part.name, read_lines(workspace, part, encoding), layout.delimiter)
            for part, layout in layouts.items()
        }
        loaded = load_tidied(workspace, source, export, layouts, rows, columns)
        return replace(loaded, live_relation=live if live and _agrees(workspace, loaded, live) else None)

    columns = dict.fromkeys(names, "VARCHAR")
    return Source(
        name=export.name,
        relation=live or empty(columns),
        columns=columns,
        files=export.files,
        decimal_comma=all(layout.delimiter != "," for layout in layouts.values()),
        thousands_mark=_THOUSANDS_MARKS.get(next(iter(layouts.values())).delimiter, ","),
        loader=load,
    )


def headers_of(export: Export, layouts: Mapping[Part, Layout]) -> dict[str, list[str]]:
    """The columns of each part: its own, then those that only its folders supply."""
    if not layouts:
        raise InputError(f"{export.name} is empty: it has not even a header. Export it again.")
    return {
        part.name: [*layout.header, *(key for key in export.partitions(part) if not positions(layout.header, key))]
        for part, layout in layouts.items()
    }


def load_tidied(
    workspace: Workspace,
    source: Source,
    export: Export,
    layouts: Mapping[Part, Layout],
    rows: Mapping[Part, Iterable[NumberedRow]],
    columns: list[str],
) -> Source:
    selects, notes, copies = [], list[str](), []
    for part, layout in layouts.items():
        copies.append(workspace.scratch / workspace.new_name("tidy"))
        unit = "row" if part.format == "Excel" else "line"
        notes += tidy(part.name, rows[part], layout, copies[-1], unit)
        copy = Part(part.name, copies[-1].as_posix())
        selects.append(_select(export, copy, replace(layout, delimiter=","), [copy.pattern], columns, origin=part))
    with reading(export.name, f"A row may hold at most {LONGEST_LINE:,} bytes; convert larger ones to Parquet."):
        loaded = store(workspace, source, _union(selects), columns)
    for file in copies:
        file.unlink()
    return replace(loaded, notes=tuple(notes))


def _scan(export: Export, layouts: Mapping[Part, Layout], names: list[str], wary: bool = False) -> str:
    """The parts in place. DuckDB takes columns by position, so only parts that are alike share a scan."""
    alike: dict[tuple[Layout, str], list[Part]] = {}
    for part, layout in layouts.items():
        alike.setdefault((layout, part.compression), []).append(part)
    follow = [export.pattern] if export.pattern and len(alike) == 1 else []
    return _union(
        _select(export, parts[0], layout, follow or [part.pattern for part in parts], names, wary, bool(follow))
        for (layout, _), parts in alike.items()
    )


def _select(
    export: Export,
    part: Part,
    layout: Layout,
    patterns: list[str],
    names: list[str],
    wary: bool = False,
    follows: bool = False,
    origin: Part | None = None,
) -> str:
    return render(
        "sources/delimited.sql",
        patterns=patterns,
        compression=part.compression,
        delimiter=layout.delimiter,
        header=layout.header[: layout.width],
        columns={name: next(iter(positions(layout.header, name)), None) for name in names},
        root=export.root,
        origin=origin and origin.location,
        longest=LONGEST_LINE,
        totals_label=TOTALS_LABEL.pattern if wary else None,
        follows=follows,
    )


def _union(selects: Iterable[str]) -> str:
    return "({})".format("\nunion all\n".join(selects))


def _agrees(workspace: Workspace, loaded: Source, live: str) -> bool:
    """Whether the doubt that sent a file through the tidy pass was idle, as with a label "Total"."""
    try:
        query = render("sources/same_rows.sql", live=live, table=loaded.relation, columns=loaded.columns)
        return workspace.connection.execute(query).fetchall() == [(True,)]
    except (duckdb.Error, UnicodeError):
        return False
