"""An audit's charts."""

import altair as alt

from blocklift_sql.output.charts import BLUE, INK, KEY_LINES, NARROW, ORANGE, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import Row
from blocklift_sql.tiers import FLOORS

_DIRECTIONS = alt.Scale(domain=["favours", "avoids"], range=[ORANGE, BLUE])
_WIDEST_RATIO = 100.0
# Vega lines up a label's first line with its band, not its middle.
_CENTRED = {"expr": "(2 - length(split(datum.value, '\\n'))) * 6"}


def heatmap(cells: list[Row], blocks: list[Row], labels: list[Row], width: int) -> Chart:
    """Blocks that don't fit side by side go on in a panel below."""
    characters = 15 if width <= NARROW else 26
    lines = {row["label"]: wrapped(row["label"], characters, 3) for row in labels}
    rows = {label: axis_key(place, text) for place, (label, text) in enumerate(lines.items())}
    room = width - 30 - 6 * max(len(line) for text in lines.values() for line in text)
    panels = -(-len(blocks) // (room // 34))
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
            "lift": cell["lift"],
            "shade": min(max(cell["lift"] or 0, 0.25), 4) if cell["lift"] is not None else 1,
            "text": "" if cell["lift"] is None else f"{cell['lift']:.{1 if cell['lift'] < 9.95 else 0}f}",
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
        title="Lift", values=[0.25, 0.5, 1, 2, 4], format="~g", gradientLength=170, gradientThickness=10
    )
    tiles = base.mark_rect(stroke="white", strokeWidth=2).encode(
        color=alt.Color("shade:Q", scale=colour, legend=legend),
        opacity=alt.condition("datum.is_finding", alt.value(1), alt.value(0.18)),
    )
    muted = base.transform_filter("!datum.is_finding").mark_text(color="#6b7280", fontSize=11).encode(text="text:N")
    bold = base.transform_filter("datum.is_finding").mark_text(fontWeight="bold", fontSize=12)
    ink = alt.condition("datum.shade < 0.36 || datum.shade > 3.2", alt.value("white"), alt.value("black"))
    return alt.layer(tiles, muted, bold.encode(text="text:N", color=ink))


def _captioned(rows: list[Row], captions: list[str], width: int) -> tuple[alt.Chart, alt.LayerChart]:
    """One band for each row, and its caption above it, where even a phone has room for the words."""
    lines = [wrapped(caption, int(width / 6.4) - 4, 1)[0] for caption in captions]
    values = [row | {"place": place, "caption": lines[place]} for place, row in enumerate(rows)]
    base = plot(values).encode(alt.Y("place:O").axis(None)).properties(width=width - 36, height=alt.Step(36))
    words = base.mark_text(align="left", x=0, dy=-12, fontSize=12, color=INK).encode(text="caption:N")
    # Keeps grid and tier lines from running through the words.
    backing = base.mark_rule(color="white", strokeWidth=20, yOffset=-14, xOffset=-1, aria=False)
    return base, backing + words


def forest(findings: list[Row], width: int) -> Chart:
    def bounded(ratio: float | None) -> float:
        return _WIDEST_RATIO if ratio is None else min(max(ratio, 1 / _WIDEST_RATIO), _WIDEST_RATIO)

    ratios = ("rate_ratio", "rate_ratio_low", "rate_ratio_high", "effect")
    rows = [{name: bounded(row[name]) for name in ratios} | {"direction": row["direction"]} for row in findings]
    low = min(0.9, *(row["rate_ratio_low"] for row in rows)) / 1.1
    high = max(2.0, *(row["rate_ratio_high"] for row in rows)) * 1.1
    ticks = [0.01, 0.1, 0.5, 1, 2, 10, 100] if high / low > 200 else [0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
    axis = alt.Axis(values=[tick for tick in ticks if low <= tick <= high], format="~g", grid=False)
    scale = alt.Scale(type="log", domain=[low, high], nice=False)

    def along(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=axis, title="Times as often as the rest")

    tiers = [
        {"at": at, "tier": f"{floor:g} {tier.value.replace('_', ' ')}"}
        for tier, floor in FLOORS.items()
        for at in (floor, 1 / floor)
        if low <= at <= high
    ]
    shades = alt.Stroke("tier:N", scale=alt.Scale(range=["#e0c200", "#009e73", "#882255"]))
    legend = alt.Legend(
        title="Tier lines", symbolType="stroke", direction="vertical" if width <= NARROW else "horizontal"
    )
    base, captions = _captioned(rows, [f"{row['name']} {row['direction']} {_label(row)}" for row in findings], width)
    marks = base.encode(color=alt.Color("direction:N", scale=_DIRECTIONS, legend=None))
    return alt.layer(
        base.mark_rule(color="#f1f2f4", strokeWidth=14, yOffset=3),
        plot(tiers).mark_rule(strokeWidth=1.5).encode(along("at"), shades.legend(legend)),
        plot([{"at": 1}]).mark_rule(color=INK).encode(along("at")),
        marks.mark_rule(strokeWidth=2, yOffset=3).encode(along("rate_ratio_low"), x2="rate_ratio_high:Q"),
        marks.mark_point(fill="white", size=55, opacity=1, yOffset=3).encode(along("rate_ratio")),
        marks.mark_point(shape="diamond", filled=True, size=90, opacity=1, yOffset=3).encode(along("effect")),
        captions,
    )


def _label(finding: Row) -> str:
    return f"cluster {finding['label']}" if finding["kind"] == "cluster" else str(finding["label"])


def contributions(cells: list[Row], width: int) -> Chart:
    sides = ["More than expected", "Fewer"]
    rows = [{"chi_squared": cell["chi_squared"], "side": sides[cell["selected"] < cell["expected"]]} for cell in cells]
    base, captions = _captioned(rows, [f"{cell['name']}, cluster {cell['cluster']}" for cell in cells], width)
    # A fixed least width keeps contributions of chance size looking small.
    scale = alt.Scale(domain=[0, max(10, *(row["chi_squared"] for row in rows))], nice=True)
    bars = base.mark_bar(height=11, yOffset=3).encode(
        alt.X("chi_squared:Q", title="Contribution to chi-squared", scale=scale).axis(tickCount=5, labelFlush=True),
        alt.Color("side:N", title=None, scale=alt.Scale(domain=sides, range=[ORANGE, BLUE])),
    )
    return alt.layer(bars, captions)
