"""Refuses a sheet whose few cells lie so far apart that the reader, which holds every cell between, would abort."""

import re
import zipfile
from collections.abc import Collection, Iterator
from functools import partial, reduce
from xml.etree import ElementTree

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.parts import Part

_ALWAYS_READ = 5_000_000
_MOST_CELLS_PER_FILLED = 100
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>(?!</)""")


def require_compact(part: Part, sheets: Collection[str]) -> None:
    if not zipfile.is_zipfile(part.location):
        return
    with zipfile.ZipFile(part.location) as archive:
        for sheet, member in _members(archive):
            if sheet in sheets:
                filled, column, row = _extent(archive, member)
                area = row * reduce(lambda number, letter: 26 * number + ord(letter) - 64, column, 0)
                if area > max(_ALWAYS_READ, _MOST_CELLS_PER_FILLED * filled):
                    raise InputError(
                        f"{part.name}: sheet {sheet!r} has only {filled:,} filled cells, but reaches to "
                        f"{column}{row}. Delete the stray cells outside the table, or copy it to a new sheet."
                    )


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet of an .xlsx file, and where it lies in the archive."""
    if "xl/workbook.xml" in archive.namelist():
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            yield sheet.get("name", ""), "xl/" + targets[link].removeprefix("/").removeprefix("xl/")


def _extent(archive: zipfile.ZipFile, member: str) -> tuple[int, str, int]:
    """The number of filled cells, the last column and the last row. A sheet's own record of these may be stale."""
    filled, columns, last_row, rest = 0, {b"A"}, 0, b""
    with archive.open(member) as stream:
        for block in iter(partial(stream.read, 1 << 22), b""):
            whole, _, rest = (rest + block).rpartition(b"row>")
            if cells := _FILLED_CELL.findall(whole):
                letters, rows = zip(*cells, strict=True)
                filled, last_row = filled + len(cells), max(last_row, *map(int, set(rows)))
                columns.update(letters)
    return filled, max(columns, key=lambda letters: (len(letters), letters)).decode(), last_row
