"""Tells a row of totals from data whose label happens to be "Total"."""

import csv
import math
import re
from pathlib import Path

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.layout import NUMBER

# delimited.sql tests for these initials first.
TOTALS_LABEL = re.compile(r"(?i)\s*((grand |sub)?total[se]?|sum|summe|gesamt)\s*([:(].*)?")


def has_totals_label(row: list[str]) -> bool:
    return bool(TOTALS_LABEL.fullmatch(next(filter(str.strip, row))))


def is_totals(place: str, row: list[str], above: Path, could_close: bool) -> bool:
    """True for a last row whose figures add up, False for plain data, and an error for anything between.

    `could_close` says that it is the last row, and that its label has not come up as data.
    """
    _, *others = [(at, cell.strip()) for at, cell in enumerate(row) if cell.strip()]
    figures = {at: _number(cell) for at, cell in others if NUMBER.fullmatch(cell)}
    sums, count = dict.fromkeys(figures, 0.0), 0
    with above.open(encoding="utf-8", newline="") as stream:
        reader = csv.reader(stream)
        columns = len(next(reader))
        for earlier in reader:
            count += 1
            for at in sums:
                sums[at] += _number(earlier[at]) if at < columns else 0
    agreeing = [figure for at, figure in figures.items() if math.isclose(figure, sums[at]) or figure == count]
    # A flag of 0 or 1, or the sum of one row, agrees too easily to prove anything.
    adds_up = count > 1 and len(agreeing) == len(figures) and any(abs(figure) > 1 for figure in agreeing)
    only_figures = len(figures) == len(others)
    if could_close and adds_up and only_figures:
        return True
    has_gaps = len(others) + 1 < columns
    if adds_up or (could_close and count and columns > 1 and (only_figures or has_gaps)):
        raise InputError(f"{place} looks like a totals row. Remove it or, if it is data, make it the first row.")
    return False


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0
