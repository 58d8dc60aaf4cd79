"""An audit's charts."""

import math
from typing import NamedTuple

import altair as alt

from blocklift_sql.output.charts import BLUE, GREY, INK, KEY_LINES, NARROW, ORANGE, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import Row
from blocklift_sql.output.text import times

_WIDEST_RATIO = 100.0
# Vega lines up a label's first line with its band, not its middle.
_CENTRED = {"expr": "(2 - length(split(datum.value, '\\n'))) * 6"}


def heatmap(cells: list[Row], blocks: list[Row], labels: list[Row], width: int) -> Chart:
    """Blocks that don't fit side by side go on in a panel below."""
    characters = 15 if width <= NARROW else 26
    lines = {row["label"]: wrapped(row["label"], characters, 3) for row in labels}
    rows = {label: axis_key(place, text) for place, (label, text) in enumerate(lines.items())}
    room = width - 30 - 6 * max(len(line) for text in lines.values() for line in text)
    panels = -(-len(blocks) // (room // 38))
    per_panel = -(-len(blocks) // panels)
    step = min(room // per_panel, 110)
    is_level = all(len(word) * 6.5 < step for block in blocks for word in block["name"].split())
    columns = {
        block["name"]: axis_key(place, wrapped(block["name"], *((int(step / 6.5), 3) if is_level else (22, 2))))
        for place, block in enumerate(blocks)
    }
    values = [
        {
            "block": columns[cell["name"]],
            "label": rows[cell["label"]],
            "shade": min(max(cell["effect"] or 1, 0.25), 4),
            "text": "" if cell["effect"] is None else times(cell["effect"]),
            "is_finding": cell["is_finding"],
        }
        for cell in cells
    ]
    heights = max(len(text) for text in lines.values())
    keys = list(columns.values())
    return alt.vconcat(
        *(
            _heatmap_panel(values, keys[first : first + per_panel], list(rows.values()), is_level).properties(
                width=alt.Step(step), height=alt.Step(max(24, 13 * heights + 5))
            )
            for first in range(0, len(keys), per_panel)
        ),
        spacing=24,
    )


def _heatmap_panel(values: list[Row], blocks: list[str], labels: list[str], is_level: bool) -> Chart:
    plain: Row = {"labelExpr": KEY_LINES, "title": None, "ticks": False, "domain": False, "labelPadding": 5}
    top: Row = {"labelAngle": 0, "labelPadding": 5 + 13 * (max(key.count("\n") for key in blocks) - 1)}
    if not is_level:
        top = {"labelAngle": -90, "labelAlign": "left", "labelBaseline": "middle", "labelOffset": _CENTRED}
    side: Row = {"labelOffset": _CENTRED, "labelLineHeight": 12}
    base = plot([value for value in values if value["block"] in blocks]).encode(
        alt.X("block:N").scale(domain=blocks).axis(alt.Axis(orient="top", **plain | top)),
        alt.Y("label:N").scale(domain=labels).axis(alt.Axis(**plain | side)),
    )
    colour = alt.Scale(type="log", domain=[0.25, 1, 4], range=[BLUE, "#f4f4f4", ORANGE], interpolate="lab")
    legend = alt.Legend(
        title="Effect", values=[0.25, 0.5, 1, 2, 4], format="~g", gradientLength=170, gradientThickness=10
    )
    tiles = base.mark_rect(stroke="white", strokeWidth=2).encode(
        color=alt.Color("shade:Q", scale=colour, legend=legend),
        opacity=alt.condition("datum.is_finding", alt.value(1), alt.value(0.18)),
    )
    muted = base.transform_filter("!datum.is_finding").mark_text(color="#6b7280", fontSize=11).encode(text="text:N")
    bold = base.transform_filter("datum.is_finding").mark_text(fontWeight="bold", fontSize=12)
    ink = alt.condition("datum.shade < 0.36 || datum.shade > 3.2", alt.value("white"), alt.value("black"))
    return alt.layer(tiles, muted, bold.encode(text="text:N", color=ink))


class Estimate(NamedTuple):
    caption: str
    value: float | None
    low: float
    high: float | None
    is_sure: bool


def forest(estimates: list[Estimate], width: int) -> Chart:
    """One band for each ratio, with its caption above it, where even a phone has room for the words."""

    def bounded(ratio: float | None) -> float:
        return _WIDEST_RATIO if ratio is None else min(max(ratio, 1 / _WIDEST_RATIO), _WIDEST_RATIO)

    rows: list[Row] = [
        {name: bounded(getattr(estimate, name)) for name in ("value", "low", "high")}
        | {"place": place, "caption": wrapped(estimate.caption, int(width / 6.4) - 4, 1)[0]}
        | {"colour": GREY if not estimate.is_sure else ORANGE if bounded(estimate.value) > 1 else BLUE}
        for place, estimate in enumerate(estimates)
    ]
    ends = [1, *(row[name] for row in rows for name in ("low", "high"))]
    low, high = min(ends) / 1.1, max(ends) * 1.1
    steps = [1.05, 1.1, 1.2] if high / low < 1.6 else [1.25, 1.5, 2, 3] if high / low < 5 else [2, 5, 10, 20, 50, 100]
    steps = [10, 100] if high / low > 200 else steps
    ticks = [1, *steps, *(round(1 / step, 1 - math.floor(math.log10(1 / step))) for step in steps)]
    axis = alt.Axis(values=sorted(tick for tick in ticks if low <= tick <= high), format="~g", grid=False)
    scale = alt.Scale(type="log", domain=[low, high], nice=False)

    def along(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=axis, title="Ratio: 1 is no gap")

    base = plot(rows).encode(alt.Y("place:O").axis(None)).properties(width=width - 36, height=alt.Step(36))
    marks = base.encode(color=alt.Color("colour:N", scale=None))
    return alt.layer(
        base.mark_rule(color="#f1f2f4", strokeWidth=14, yOffset=3),
        plot([{"at": 1}]).mark_rule(color=INK).encode(along("at")),
        marks.mark_rule(strokeWidth=2, yOffset=3).encode(along("low"), x2="high:Q"),
        marks.mark_point(filled=True, size=80, opacity=1, yOffset=3).encode(along("value")),
        # Keeps the line at 1 from running through the words.
        base.mark_rule(color="white", strokeWidth=20, yOffset=-14, xOffset=-1, aria=False),
        base.mark_text(align="left", x=0, dy=-12, fontSize=12, color=INK).encode(text="caption:N"),
    )
