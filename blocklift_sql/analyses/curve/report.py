"""What a scored model's report shows, and its charts."""

from collections.abc import Sequence
from typing import TypeVar

import altair as alt

from blocklift_sql.analyses.curve import summary
from blocklift_sql.analyses.curve.result import CurveResult
from blocklift_sql.output.charts import GREY, KEY_LINES, NARROW, SERIES, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import Row, records

Channel = TypeVar("Channel", alt.X, alt.Y)

_MOST_POINTS = 300
_DEPTH = "Share targeted, highest scores first"


class Content:
    most_quantiles = 25

    def __init__(self, result: CurveResult) -> None:
        self.slices = summary.slices(result, len(SERIES))
        self.left_out = len(result.metrics) - len(self.slices)
        self.headlines = [summary.headline(*one) for one in self.slices]
        self.at_threshold = [summary.at_threshold(metrics) for metrics, _ in self.slices]
        self._series = {
            metrics.get("slice"): axis_key(place, wrapped(metrics.get("slice", "all"), 36, 1))
            for place, (metrics, _) in enumerate(self.slices)
        }
        legend = alt.Legend(title=None, labelExpr=KEY_LINES, direction="vertical", symbolOpacity=1)
        scale = alt.Scale(domain=list(self._series.values()), range=SERIES)
        self._colour = alt.Color("series:N", scale=scale, legend=legend if len(self.slices) > 1 else None)
        bins, stride = result.settings.bins, -(-result.settings.bins // _MOST_POINTS)
        quantiles = (row for _, rows in self.slices for row in rows[::-stride])
        self._quantiles = self._named([row | {"depth": row["quantile"] / bins} for row in quantiles])
        # Thinned by distance along the ROC curve, which keeps its steep start.
        keys = ("slice, " if result.settings.slice_by else "") + f"ceil((tpr + fpr) * {_MOST_POINTS // 2})"
        ends = "max(depth) as depth, max(tpr) as tpr, max(fpr) as fpr, arg_max(ppv, depth) as ppv"
        thinned = result.curve.aggregate(f"{keys}, {ends}", keys).order(result.plan.tables["curve"])
        self._points = self._named(records(thinned.limit(len(SERIES) * (_MOST_POINTS + 1))))

    def _named(self, rows: list[Row]) -> list[Row]:
        return [row | {"series": self._series[row.get("slice")]} for row in rows if row.get("slice") in self._series]

    def charts(self, width: int) -> dict[str, Chart]:
        origins = [
            {"series": series, "depth": 0, "tpr": 0, "fpr": 0, "cumulative_profit": 0}
            for series in self._series.values()
        ]
        depth, diagonal = _share(alt.X, "depth", _DEPTH), [(0, 0), (1, 1)]
        lift = self._line(self._quantiles, depth, alt.Y("cumulative_lift:Q", title="Cumulative lift"), True)
        limit = alt.Y("cumulative_lift_low:Q", title="Cumulative lift")
        band = (
            plot(self._quantiles)
            .mark_area(opacity=0.15)
            .encode(depth, limit, self._colour, y2="cumulative_lift_high:Q")
        )
        found = _share(alt.Y, "tpr", "Share of positives found")
        recall, precision = _share(alt.X, "tpr", "Recall"), _share(alt.Y, "ppv", "Precision")
        prevalence = self.slices[0][0]["prevalence"]
        base_rate = [(0, prevalence), (1, prevalence)] if len(self.slices) == 1 else []
        layers = {
            "lift": [_chance([(0, 1), (1, 1)]), band, lift],
            "gain": [_chance(diagonal), self._line(origins + self._points, depth, found)],
            "precision_recall": [_chance(base_rate), self._line(self._points, recall, precision)],
            "roc": [
                _chance(diagonal),
                self._line(origins + self._points, _share(alt.X, "fpr", "False positive rate"), found),
            ],
        }
        if "profit" in self._quantiles[0]:
            profit = alt.Y("cumulative_profit:Q", title="Cumulative profit").axis(format="~s")
            layers["profit"] = [_chance([(0, 0), (1, 0)]), self._line(origins + self._quantiles, depth, profit, True)]
        size = {"width": min(width, 380) - 80, "height": 220 if width <= NARROW else 250}
        return {name: alt.layer(*parts).properties(**size) for name, parts in layers.items()}

    def _line(self, rows: list[Row], x: alt.X, y: alt.Y, dotted: bool = False) -> alt.Chart:
        has_dots = dotted and len(rows) <= 60
        line: alt.Chart = plot(rows).mark_line(point=has_dots).encode(x, y, self._colour, order="depth:Q")
        return line


def _share(channel: type[Channel], field: str, title: str) -> Channel:
    return channel(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5))


def _chance(ends: Sequence[tuple[float, float]]) -> alt.Chart:
    """What choosing at random would give."""
    line = plot([{"x": x, "y": y} for x, y in ends]).mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1)
    drawn: alt.Chart = line.encode(x="x:Q", y="y:Q")
    return drawn
