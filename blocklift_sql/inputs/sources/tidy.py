"""One careful pass over a table as a person saved it: mends what is harmless, and refuses the rest."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.layout import Layout, width
from blocklift_sql.inputs.sources.lines import LONGEST_LINE
from blocklift_sql.inputs.sources.totals import has_totals_label, is_totals

NumberedRow = tuple[int, list[str]]


def parse_rows(name: str, lines: Iterable[str], delimiter: str) -> Iterator[NumberedRow]:
    """Each row with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    quoted = re.compile(rf'("[^"]*")(?: +(?={re.escape(delimiter)}|\r|$))?')
    start = 1

    def unpadded() -> Iterator[str]:
        """Without spaces after closing quotes, which the strict reader refuses."""
        for number, line in enumerate(lines, 1):
            if '" ' in line and delimiter != " ":
                still_open = '"' if number > start else ""
                line = quoted.sub(r"\1", still_open + line).removeprefix(still_open)
            yield line

    reader = csv.reader(unpadded(), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a quote is not closed where its cell ends ({error}). Close it; inside a "
            'quoted cell, write a quote as "".'
        ) from error


def tidy(name: str, rows: Iterable[NumberedRow], layout: Layout, target: Path, unit: str) -> list[str]:
    """Write the header and the data rows as plain UTF-8 CSV. Returns notes on what else there was."""

    def place(line: int, row: list[str]) -> str:
        text = layout.delimiter.join(row)
        return f"{name}, {unit} {line}: {text if len(text) <= 80 else text[:77] + '...'!r}"

    rows = iter(rows)
    *titles, _ = islice(rows, layout.rows_above + 1)
    notes = [
        f"{place(line, row)} is above the header, and was left out."
        for line, row in titles
        if width(row) and not row[0].lower().startswith("sep=")
    ]
    named, total_is_a_label = layout.width, False
    with target.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(range(named))  # Read by position; real names may hold line breaks.
        for (line, row), (_, following) in pairwise(chain(_filled(rows, layout), [(0, [])])):
            if not (total_is_a_label and following) and has_totals_label(row):
                stream.flush()
                if is_totals(place(line, row), row, target, could_close=not (following or total_is_a_label)):
                    notes.append(f"{place(line, row)} holds the totals of the rows above, and was left out.")
                    continue
                total_is_a_label = True
            if len(row) != len(layout.header) and not width(row) <= named <= len(row):
                raise InputError(
                    f"{place(line, row)} has {len(row)} cell(s) where the header has {named}. Mend or remove "
                    f"it; a value that holds {layout.delimiter!r} needs quotes around it."
                )
            writer.writerow(row[:named])
    return notes


def _filled(rows: Iterable[NumberedRow], layout: Layout) -> Iterator[NumberedRow]:
    """Without blank rows and repeats of the header."""
    header = list(layout.header[: layout.width])
    last_name, at = header[-1], len(header) - 1
    for line, row in rows:
        repeats = len(row) > at and last_name in row[at] and [cell.strip() for cell in row[: at + 1]] == header
        if not repeats and "".join(row).strip():
            yield line, row
