"""What a scored model's report shows, and its charts."""

import altair as alt

from blocklift_sql.analyses.curve import summary
from blocklift_sql.analyses.curve.drawing import DEPTH, MOST_POINTS, Drawing, chance, share, sized
from blocklift_sql.analyses.curve.result import CurveResult
from blocklift_sql.analyses.curve.uplift_report import UpliftReport
from blocklift_sql.output.charts import SERIES, Chart, plot
from blocklift_sql.output.rows import records


class Content:
    most_quantiles = 25

    def __init__(self, result: CurveResult) -> None:
        drawing = Drawing(result)
        self.slices = drawing.slices
        self.left_out = len(result.metrics) - len(self.slices)
        self.model = (UpliftReport if result.settings.treatment else _ResponseReport)(result, drawing)

    def charts(self, width: int) -> dict[str, Chart]:
        return sized(self.model.layers(), width)


class _ResponseReport:
    def __init__(self, result: CurveResult, drawing: Drawing) -> None:
        self._drawing = drawing
        self.headlines = [summary.headline(*one, result.settings.outcome) for one in drawing.slices]
        self.at_threshold = [summary.at_threshold(metrics) for metrics, _ in drawing.slices]
        # Thinned by distance along the ROC curve, which keeps its steep start.
        keys = ("slice, " if result.settings.slice_by else "") + f"ceil((tpr + fpr) * {MOST_POINTS // 2})"
        ends = "max(depth) as depth, max(tpr) as tpr, max(fpr) as fpr, arg_max(ppv, depth) as ppv"
        thinned = result.curve.aggregate(f"{keys}, {ends}", keys).order(result.plan.tables["curve"])
        self._points = drawing.named(records(thinned.limit(len(SERIES) * (MOST_POINTS + 1))))

    def layers(self) -> dict[str, list[alt.Chart]]:
        drawing, quantiles = self._drawing, self._drawing.quantiles
        from_origin = drawing.origins("tpr", "fpr") + self._points
        depth, diagonal = share(alt.X, "depth", DEPTH), [(0, 0), (1, 1)]
        lift = drawing.line(quantiles, depth, alt.Y("cumulative_lift:Q", title="Cumulative lift"), True)
        limit = alt.Y("cumulative_lift_low:Q", title="Cumulative lift")
        band = plot(quantiles).mark_area(opacity=0.15).encode(depth, limit, drawing.colour, y2="cumulative_lift_high:Q")
        found = share(alt.Y, "tpr", "Share of positives found")
        recall, precision = share(alt.X, "tpr", "Recall"), share(alt.Y, "ppv", "Precision")
        prevalence = drawing.slices[0][0]["prevalence"]
        base_rate = [(0, prevalence), (1, prevalence)] if len(drawing.slices) == 1 else []
        layers = {
            "lift": [chance([(0, 1), (1, 1)]), band, lift],
            "gain": [chance(diagonal), drawing.line(from_origin, depth, found)],
            "precision_recall": [chance(base_rate), drawing.line(self._points, recall, precision)],
            "roc": [chance(diagonal), drawing.line(from_origin, share(alt.X, "fpr", "False positive rate"), found)],
        }
        return layers | ({"profit": drawing.profit()} if "profit" in quantiles[0] else {})
