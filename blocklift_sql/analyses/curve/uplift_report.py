"""What the report shows where there is a treatment, and its charts."""

import altair as alt

from blocklift_sql.analyses.curve import uplift_words
from blocklift_sql.analyses.curve.drawing import DEPTH, MOST_POINTS, Drawing, chance, share
from blocklift_sql.analyses.curve.result import CurveResult
from blocklift_sql.output.charts import SERIES, plot
from blocklift_sql.output.rows import records


class UpliftReport:
    table = staticmethod(uplift_words.table)
    basis = staticmethod(uplift_words.basis)

    def __init__(self, result: CurveResult, drawing: Drawing) -> None:
        self._drawing, self._bins = drawing, result.settings.bins
        self.measure, self.caveats = uplift_words.measure(result), uplift_words.caveats(result)
        self.sentences = [uplift_words.sentences(*one, self.measure) for one in drawing.slices]
        keys = ("slice, " if result.settings.slice_by else "") + f"ceil(depth * {MOST_POINTS})"
        thinned = result.curve.aggregate(f"{keys}, max(depth) as depth, arg_max(qini, depth) as qini", keys)
        points = records(thinned.order(result.plan.tables["curve"]).limit(len(SERIES) * MOST_POINTS))
        # Without controls, Qini is only a count of positives, and would pass for a large uplift.
        compared = {metrics.get("slice") for metrics, _ in drawing.slices if metrics["uplift"] is not None}
        self._points = drawing.named([row for row in points if row.get("slice") in compared])

    def layers(self) -> dict[str, list[alt.Chart]]:
        drawing, depth = self._drawing, share(alt.X, "depth", DEPTH)
        qini = alt.Y("qini:Q", title="Extra positives among the treated").axis(format=",~r")
        at_random = [chance([(0, 0), (1, row["qini"])]) for row in self._points if row["depth"] == 1]
        layers = {
            "uplift": self._by_quantile(),
            "qini": [*at_random, drawing.line(drawing.origins("qini") + self._points, depth, qini)],
        }
        if "profit" in drawing.quantiles[0]:
            rows = drawing.origins("cumulative_profit_low", "cumulative_profit_high") + drawing.quantiles
            low = alt.Y("cumulative_profit_low:Q", title="Cumulative profit").axis(format="~s")
            band = plot(rows).mark_area(opacity=0.15).encode(depth, low, drawing.colour, y2="cumulative_profit_high:Q")
            layers["profit"] = [band, *drawing.profit()]
        return layers

    def _by_quantile(self) -> list[alt.Chart]:
        drawing, ends = self._drawing, [0.5, self._bins + 0.5]
        # Slices stand side by side, so that their intervals don't hide each other.
        shifts = {
            metrics.get("slice"): 0.7 * ((place + 0.5) / len(drawing.slices) - 0.5)
            for place, (metrics, _) in enumerate(drawing.slices)
        }
        rows = [
            {"series": row["series"], "place": row["quantile"] + shifts[row.get("slice")]}
            | {name: row[name] * 100 for name in ("uplift", "uplift_low", "uplift_high")}
            for row in drawing.quantiles
            if row["uplift"] is not None
        ]
        x = alt.X("place:Q", title="Quantile, highest scores first").scale(domain=ends, nice=False, zero=False)
        x, title = x.axis(format="d", tickMinStep=1, tickCount=min(self._bins, 10), grid=False), "Uplift, in points"
        overall = drawing.slices[0][0]["uplift"] if len(drawing.slices) == 1 else None
        return [
            plot([{"y": 0}]).mark_rule(strokeWidth=0.5).encode(y="y:Q"),
            chance([] if overall is None else [(end, overall * 100) for end in ends]),
            plot(rows).mark_rule().encode(x, alt.Y("uplift_low:Q", title=title), drawing.colour, y2="uplift_high:Q"),
            plot(rows).mark_circle(size=40, opacity=1).encode(x, alt.Y("uplift:Q", title=title), drawing.colour),
        ]
