"""Finds the separator and the header at the top of a table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_high

from blocklift_sql.errors import InputError

SAMPLE_ROWS = 200
NUMBER = re.compile(r"[-+]?\d[\d.,\s]*(e[-+]?\d+)?%?", re.IGNORECASE)
_SEPARATORS = ",\t;|\x01"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: tuple[str, ...]
    rows_above: int
    """Titles and blank rows before the header."""
    on_first_line: bool = False
    """Whether the header is exactly that line. DuckDB takes a break inside it for the file's line end."""

    @property
    def width(self) -> int:
        return width(self.header)


def width(row: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def check_delimiter(delimiter: str | None) -> str | None:
    if delimiter in {"\\t", "tab"}:
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"delimiter {delimiter!r} must be one character, such as ';', or 'tab'.")
    return delimiter


def find_layout(lines: list[str], delimiter: str | None) -> Layout | None:
    """The separator that best splits the header and the rows below it alike. None if every line is blank."""
    if declared := lines and _DECLARED.fullmatch(lines[0]):
        lines, delimiter = ["\n", *lines[1:]], delimiter or declared[1]
    candidates = []
    for separator in delimiter or _SEPARATORS:
        rows = list(_lenient_rows(lines, separator))
        at = find_header(rows)
        if at is None:
            return None
        on_first_line = at == 0 and not re.search("[\r\n]", "".join(rows[0]))
        layout = Layout(separator, tuple(cell.strip() for cell in rows[at]), at, on_first_line)
        fit = _fit(rows[at], rows[at + 1 :])
        candidates.append(((len(layout.header) > 1, fit >= 0.5, -at, fit, layout.width), layout))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The first filled row, unless it is a title: narrower than a table that has a header of its own."""
    filled = [at for at, row in enumerate(rows) if width(row)]
    if not filled:
        return None
    usual = max(median_high(width(rows[at]) for at in filled), 2)
    if width(rows[filled[0]]) >= usual:
        return filled[0]
    # The second try is for a table with fewer rows than there are titles, or with a ragged row.
    for least in (usual, 2):
        at = next((at for at in filled if width(rows[at]) >= least), None)
        if at is not None and _could_head(rows[at], rows[at + 1 :]):
            return at
    return filled[0]


def _could_head(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Unlike data, a header starts with no number, and its cells don't come up again."""
    values = {cell for other in below if other != row for cell in other if cell}
    return (
        bool(values)
        and 2 * len(values.intersection(row)) < width(row)
        and not any(NUMBER.fullmatch(cell.strip()) for cell in row[:3])
        and _fit(row, below) >= 0.6
    )


def _fit(header: Sequence[str], below: Sequence[Sequence[str]]) -> float:
    """The share of rows that have as many cells as this header."""
    named = width(header)
    fits = [width(row) <= len(header) and len(row) >= named for row in below if width(row)]
    return sum(fits) / len(fits) if fits else 1.0


def _lenient_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    except csv.Error:  # An unclosed quote, which loading reports with its line.
        return
