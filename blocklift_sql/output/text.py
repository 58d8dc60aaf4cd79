"""Plain text for terminals. Labels are users' text, so nothing in them may act as a control code."""

import math
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

WIDTH = 80


def printable(text: str) -> str:
    """Text with its control codes, and the marks that reorder a line, written out."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    reorders = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
    return reorders or unicodedata.category(char) in ("Cc", "Zl", "Zp")


def shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.4g}"
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return f"{value:,}" if type(value) is int else printable(str(value))


class Figure(str):
    """A number that is written out already, and still lines up on the right."""


def fixed(value: float | None, places: int = 2) -> Figure:
    return Figure("" if value is None else f"{value:z,.{places}f}")


def percent(share: float | None) -> Figure:
    if share is None:
        return Figure("")
    return Figure(f"{share * 100:.2g}%" if 0 < share < 0.01 else f"{share:.1%}".replace(".0%", "%"))


def times(ratio: float) -> str:
    """A ratio, to the places that the sentences made in SQL give it."""
    return f"{ratio:.{0 if ratio >= 20 or ratio == 0 else 1 if ratio >= 3 else 2 if ratio >= 0.01 else 4}f}"


def significant(value: float) -> str:
    """Three significant digits of a value from 0 up, as the sentences made in SQL give them."""
    return f"{value:.0f}" if value >= 99.95 or value == 0 else f"{value:.{min(2 - math.floor(math.log10(value)), 7)}f}"


def shortened(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 3) + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def paragraph(text: str, lead: str = "") -> list[str]:
    text = printable(text)
    # Wide characters take two columns each.
    width = WIDTH - min(cell_len(text) - len(text), WIDTH // 2) if cell_len(text) > len(text) else WIDTH
    return textwrap.wrap(text, width, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)


def aligned(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """The lines of a table, with numbers to the right."""
    cells = [list(header), *([shown(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    is_number = [any(type(row[place]) in (int, float, Figure) for row in rows) for place in range(len(header))]

    def padded(text: str, width: int, to_right: bool) -> str:
        gap = " " * (width - cell_len(text))
        return gap + text if to_right else text + gap

    return ["  ".join(map(padded, line, widths, is_number)).rstrip() for line in cells]


def check_lines(checks: Sequence[Mapping[str, Any]], most: int = 10) -> list[str]:
    """The checks that deserve a look, under a line that accounts for the rows."""
    tally = {row["name"]: row["count"] for row in checks}
    lines = [f"Input: {counted(tally['rows_read'], 'row')} read, {tally['rows_used']:,} used"]
    worth = [row for row in checks if row["name"] not in ("rows_read", "rows_used", "rows_without_attribute")]
    for row in worth[:most]:
        has_count = row["count"] or row["name"].startswith("placebo")
        text = f"{row['message'].rstrip('.')}: {row['count']:,}" if has_count else row["message"]
        if has_count and ". " in row["message"]:
            first, _, rest = row["message"].partition(". ")
            text = f"{first}: {row['count']:,}. {rest}"
        lines += paragraph(text, "  ! " if row["severity"] == "warning" else "  - ")
    if len(worth) > most:
        lines.append(f"  ... and {len(worth) - most:,} more: see --table checks")
    return lines
