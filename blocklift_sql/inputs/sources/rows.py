"""Splits lines into cells in Python: for the top of a file, and for one that DuckDB refused."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.lines import LONGEST_LINE
from blocklift_sql.inputs.sources.styles import CONTROL_CODES, Style

NumberedRow = tuple[int, list[str]]
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_QUOTED_WITH_BACKSLASHES = re.compile(r'"(?:[^"\\]|\\.)*"?', re.DOTALL)


def parse_rows(name: str, lines: Iterable[str], style: Style) -> Iterator[NumberedRow]:
    """Each row with the line on which it starts."""
    if style.quote:
        return _quoted_rows(name, lines, style)
    if style.backslashed:
        return _backslashed_rows(lines, style.delimiter)
    return enumerate((line.rstrip("\r\n").split(style.delimiter) for line in lines), 1)


def _quoted_rows(name: str, lines: Iterable[str], style: Style) -> Iterator[NumberedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    padded = re.compile(rf'("[^"]*")(?: +(?={re.escape(style.delimiter)}|\r|$))?')
    start = 1

    def plain() -> Iterator[str]:
        """With quotes doubled, and no spaces after closing ones, as the strict reader wants them."""
        for number, line in enumerate(lines, 1):
            still_open = '"' if number > start else ""
            if style.escape == "\\":
                line = _QUOTED_WITH_BACKSLASHES.sub(_doubled, still_open + line).removeprefix(still_open)
            elif '" ' in line and style.delimiter != " ":
                line = padded.sub(r"\1", still_open + line).removeprefix(still_open)
            yield line

    reader = csv.reader(plain(), delimiter=style.delimiter, skipinitialspace=style.delimiter != " ", strict=True)
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a quote is not closed where its cell ends ({error}). Close it; inside a "
            'quoted cell, write a quote as "". If a warehouse wrote the file, set export, and columns if it has no '
            "header."
        ) from error


def _doubled(cell: re.Match[str]) -> str:
    return _ESCAPED.sub(lambda found: '""' if found[1] == '"' else found[1], cell[0])


def _backslashed_rows(lines: Iterable[str], delimiter: str) -> Iterator[NumberedRow]:
    mark = re.escape(delimiter)
    cell = re.compile(rf"((?:[^\\{mark}]|\\.)*){mark}", re.DOTALL)
    start, record = 1, ""
    for number, line in enumerate(chain(lines, [""]), 1):
        record += line
        text = record.removesuffix("\n").removesuffix("\r")
        # MySQL leaves a carriage return as it is, so only a line feed ends a row.
        goes_on = line.endswith("\r") or (len(text) - len(text.rstrip("\\"))) % 2
        if record and not (line and goes_on):
            yield start, [_unescaped(found) for found in cell.findall(text + delimiter)]
            start, record = number + 1, ""


def _unescaped(cell: str) -> str:
    return "" if cell == "\\N" else _ESCAPED.sub(lambda found: chr(CONTROL_CODES.get(found[1], ord(found[1]))), cell)
