"""What the charts of a response model and of an uplift model share."""

from collections.abc import Sequence
from typing import TypeVar

import altair as alt

from blocklift_sql.analyses.curve import summary
from blocklift_sql.analyses.curve.result import CurveResult
from blocklift_sql.output.charts import GREY, KEY_LINES, NARROW, SERIES, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import Row

Channel = TypeVar("Channel", alt.X, alt.Y)

MOST_POINTS = 300
DEPTH = "Share targeted, highest scores first"


class Drawing:
    """The first slices of a result, each a series with a colour of its own."""

    def __init__(self, result: CurveResult) -> None:
        self.slices = summary.slices(result, len(SERIES))
        self._series = {
            metrics.get("slice"): axis_key(place, wrapped(metrics.get("slice", "all"), 36, 1))
            for place, (metrics, _) in enumerate(self.slices)
        }
        legend = alt.Legend(title=None, labelExpr=KEY_LINES, direction="vertical", symbolOpacity=1)
        scale = alt.Scale(domain=list(self._series.values()), range=SERIES)
        self.colour = alt.Color("series:N", scale=scale, legend=legend if len(self.slices) > 1 else None)
        bins, stride = result.settings.bins, -(-result.settings.bins // MOST_POINTS)
        quantiles = (row for _, rows in self.slices for row in rows[::-stride])
        self.quantiles = self.named([row | {"depth": row["quantile"] / bins} for row in quantiles])

    def named(self, rows: list[Row]) -> list[Row]:
        return [row | {"series": self._series[row.get("slice")]} for row in rows if row.get("slice") in self._series]

    def origins(self, *fields: str) -> list[Row]:
        return [{"series": series, "depth": 0, **dict.fromkeys(fields, 0)} for series in self._series.values()]

    def line(self, rows: list[Row], x: alt.X, y: alt.Y, dotted: bool = False) -> alt.Chart:
        has_dots = dotted and len(rows) <= 60
        line: alt.Chart = plot(rows).mark_line(point=has_dots).encode(x, y, self.colour, order="depth:Q")
        return line

    def profit(self) -> list[alt.Chart]:
        """The layers of the chart of cumulative profit."""
        rows = self.origins("cumulative_profit") + self.quantiles
        profit = alt.Y("cumulative_profit:Q", title="Cumulative profit").axis(format="~s")
        return [chance([(0, 0), (1, 0)]), self.line(rows, share(alt.X, "depth", DEPTH), profit, True)]


def sized(layers: dict[str, list[alt.Chart]], width: int) -> dict[str, Chart]:
    size = {"width": min(width, 380) - 80, "height": 220 if width <= NARROW else 250}
    return {name: alt.layer(*parts).properties(**size) for name, parts in layers.items()}


def share(channel: type[Channel], field: str, title: str) -> Channel:
    return channel(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5))


def chance(ends: Sequence[tuple[float, float]]) -> alt.Chart:
    """What choosing at random would give."""
    line = plot([{"x": x, "y": y} for x, y in ends]).mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1)
    drawn: alt.Chart = line.encode(x="x:Q", y="y:Q")
    return drawn
