"""What every chart shares."""

import textwrap
from collections.abc import Sequence

import altair as alt

from blocklift_sql.output.rows import Row
from blocklift_sql.output.text import printable

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart

WIDE, NARROW = 760, 330
"""The pixels that a chart has on a desk and on a phone."""
# Okabe and Ito's colours, which stay apart under every common colour blindness.
BLUE, ORANGE, GREY, INK = "#0072b2", "#d55e00", "#8a8f98", "#1f2430"
SERIES = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#e69f00"]
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
# Shows a key that `axis_key` made as its lines, without the number that keeps it unique and in order.
KEY_LINES = "slice(split(datum.label, '\\n'), 1)"


def plot(rows: Sequence[Row]) -> alt.Chart:
    """Labels go in as data, never into an expression, so they stay text."""
    return alt.Chart({"values": list(rows)})


def styled(chart: Chart) -> Chart:
    themed: Chart = (
        chart.configure(font=FONT, padding=8, background="white")
        .configure_view(stroke=None)
        .configure_axis(labelFontSize=11, titleFontSize=12, titleFontWeight="normal", gridColor="#eceef1", labelLimit=0)
        .configure_legend(orient="bottom", labelFontSize=11, titleFontSize=12, titleFontWeight="normal", labelLimit=0)
    )
    return themed


def wrapped(text: str, characters: int, most_lines: int) -> list[str]:
    """A long label loses its middle, since names that start alike often differ at the end."""
    text = printable(text)
    # Capitals and East Asian characters are wider than the count allows for.
    wide = sum(1 if ord(char) > 0x2E7F else 0.3 * char.isupper() for char in text)
    characters = max(4, int(characters * (len(text) + 1) / (len(text) + 1 + wide)))
    lines = textwrap.wrap(text, characters) or [text]
    if len(lines) <= most_lines:
        return lines
    if most_lines == 1:
        return [f"{text[: characters // 2]}…{text[1 - characters // 2 :]}"]
    return [*lines[: most_lines - 1], f"…{text[1 - characters :]}"]


def axis_key(place: int, lines: Sequence[str]) -> str:
    return "\n".join([f"{place:04}", *lines])
