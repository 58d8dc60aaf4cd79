"""One careful pass over a table that DuckDB can't read as it is: mends what is harmless, and refuses the rest."""

import csv
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.layout import Layout, width
from blocklift_sql.inputs.sources.rows import NumberedRow
from blocklift_sql.inputs.sources.totals import TOTALS_ROW


def top_notes(name: str, rows: Iterable[NumberedRow], layout: Layout, unit: str) -> list[str]:
    """A sentence for each row before the data, other than the header."""
    return [
        f"{_place(name, unit, line, row, layout)} "
        f"{'is above the header' if at < layout.rows_above else 'describes the columns'}, and was left out."
        for at, (line, row) in enumerate(islice(rows, layout.top))
        if at != layout.rows_above and width(row) and not row[0].lower().startswith("sep=")
    ]


def tidy(name: str, rows: Iterable[NumberedRow], layout: Layout, fewest: int, target: Path, unit: str) -> None:
    """Write the rows under the header as plain UTF-8 CSV. Each must have at least the `fewest` cells."""
    named = layout.width
    with target.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(range(named))  # DuckDB takes the first line end for the file's, and a cell may hold another.
        for line, row in islice(rows, layout.top, None):
            if len(row) != len(layout.header) and width(row):
                is_short = len(row) < fewest and not TOTALS_ROW.fullmatch(" ".join(row))
                if is_short or width(row) > named:
                    raise InputError(f"{_place(name, unit, line, row, layout)} {_misfit(len(row), layout)}")
            writer.writerow(row[:named] + [""] * (named - len(row)))


def _misfit(cells: int, layout: Layout) -> str:
    if not layout.headed:
        return f"has {cells} cell(s) where columns names {layout.width}. Name every column in order, and check export."
    return (
        f"has {cells} cell(s) where the header has {layout.width}. Mend or remove it; a value that holds "
        f"{layout.style.delimiter!r} needs quotes around it. If a warehouse wrote the file, set export. If it holds "
        "several tables, save each as a file of its own."
    )


def _place(name: str, unit: str, line: int, row: list[str], layout: Layout) -> str:
    text = layout.style.delimiter.join(row)
    return f"{name}, {unit} {line}: {text if len(text) <= 80 else text[:77] + '...'!r}"
