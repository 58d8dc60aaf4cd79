"""Spreadsheets. Their rows go through the same tidy pass as a CSV file that a person saved."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from blocklift_sql.errors import InputError, import_extra, listing, suggestion
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.delimited import as_source, load_tidied
from blocklift_sql.inputs.sources.layout import SAMPLE_ROWS, find_layout
from blocklift_sql.inputs.sources.loading import cause
from blocklift_sql.inputs.sources.parts import Export, Part
from blocklift_sql.inputs.sources.rows import NumberedRow
from blocklift_sql.inputs.sources.sheet_sizes import require_compact
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.sources.styles import Style
from blocklift_sql.inputs.workspace import Workspace

_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


def open_workbooks(workspace: Workspace, export: Export, stated: Conventions) -> Source:
    sheets = {part: _read_sheet(part, stated.sheet) for part in export.parts}
    layouts = {
        part: layout
        for part, rows in sheets.items()
        if (layout := find_layout(part.name, rows[:SAMPLE_ROWS], Style(",", quote="", escape=""), stated.columns))
    }

    def rows_of(part: Part) -> Iterator[NumberedRow]:
        return enumerate(sheets[part], 1)

    def load(source: Source, columns: list[str]) -> Source:
        return load_tidied(workspace, source, export, layouts, rows_of, columns, stated)

    return as_source(export, layouts, rows_of, load)


def _read_sheet(part: Part, wanted: str | None) -> list[list[str]]:
    if part.remote or part.compression != "uncompressed":
        raise InputError(f"{part.name}: a workbook must be a plain local file. Download or unpack it first.")
    import_extra("pyarrow", "excel")
    fastexcel = import_extra("fastexcel", "excel")
    try:
        book = fastexcel.read_excel(part.location)
        names = [name for name in book.sheet_names if wanted is None or name.casefold() == wanted.casefold()]
        require_compact(part, names)
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise InputError(
            f"Can't read {part.name} as a workbook: {cause(error)}. Save it as .xlsx, with no password."
        ) from error
    if not sheets:
        raise InputError(
            f"{part.name} has no sheet {wanted!r}.{suggestion(wanted or '', book.sheet_names)} "
            f"Its sheets are {listing(book.sheet_names)}."
        )
    filled = [sheet for sheet in sheets if sheet.width]
    if len(filled) > 1:
        raise InputError(
            f"{part.name} has data on several sheets: {listing(sheet.name for sheet in filled)}. "
            "Set sheet to one of them."
        )
    if not filled:
        return []
    numbers = book.load_sheet(filled[0].name, header_row=None, skip_rows=0, dtypes="float")
    columns = map(_cells, filled[0].to_arrow().columns, numbers.to_arrow().columns)
    return [list(row) for row in zip(*columns, strict=True)]


def _cells(texts: Any, numbers: Any) -> list[str]:
    """The reader's text has only nine decimals. Where that lost some, give the 15 digits that Excel puts in CSV."""
    return [
        f"{number:.15g}" if number and text and _DECIMAL.fullmatch(text) and float(text) != number else text or ""
        for text, number in zip(texts.to_pylist(), numbers.to_pylist(), strict=True)
    ]
