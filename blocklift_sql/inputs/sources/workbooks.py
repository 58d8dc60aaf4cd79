"""Spreadsheets. Their rows go through the same tidy pass as a CSV file that a person saved."""

from blocklift_sql.errors import InputError, import_extra, listing, suggestion
from blocklift_sql.inputs.sources.columns import distinct_names, require_once
from blocklift_sql.inputs.sources.conventions import Conventions
from blocklift_sql.inputs.sources.delimited import headers_of, load_tidied
from blocklift_sql.inputs.sources.layout import SAMPLE_ROWS, Layout, find_header
from blocklift_sql.inputs.sources.loading import cause, empty
from blocklift_sql.inputs.sources.parts import Export, Part
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace


def open_workbooks(workspace: Workspace, export: Export, stated: Conventions) -> Source:
    sheets = {part: _read_sheet(part, stated.sheet) for part in export.parts}
    layouts = {}
    for part, rows in sheets.items():
        if (at := find_header(rows[:SAMPLE_ROWS])) is not None:
            layouts[part] = Layout(",", tuple(cell.strip() for cell in rows[at]), at)
    headers = headers_of(export, layouts)

    def load(source: Source, columns: list[str]) -> Source:
        require_once(headers, columns)
        numbered = {part: enumerate(sheets[part], 1) for part in layouts}
        return load_tidied(workspace, source, export, layouts, numbered, columns)

    columns = dict.fromkeys(distinct_names(name for header in headers.values() for name in header), "VARCHAR")
    return Source(name=export.name, relation=empty(columns), columns=columns, files=export.files, loader=load)


def _read_sheet(part: Part, wanted: str | None) -> list[list[str]]:
    if part.remote or part.compression != "uncompressed":
        raise InputError(f"{part.name}: a workbook must be a plain local file. Download or unpack it first.")
    import_extra("pyarrow", "excel")
    fastexcel = import_extra("fastexcel", "excel")
    try:
        book = fastexcel.read_excel(part.location)
        names = [name for name in book.sheet_names if wanted is None or name.casefold() == wanted.casefold()]
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
    except fastexcel.FastExcelError as error:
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
    columns = filled[0].to_arrow().columns if filled else []
    return [[cell or "" for cell in row] for row in zip(*(column.to_pylist() for column in columns), strict=True)]
