"""What the report of segments shows, and its chart."""

import altair as alt

from blocklift_sql.analyses.segments import summary
from blocklift_sql.analyses.segments.result import SegmentsResult
from blocklift_sql.output.charts import BLUE, GREY, KEY_LINES, ORANGE, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import records

_MOST_DRAWN, _MOST_ROWS = 12, 60


class Content:
    def __init__(self, result: SegmentsResult) -> None:
        self.headline, self.advice, self.total = summary.headline(result), summary.ADVICE, len(result.segments)
        self.segments, self.words = records(result.segments.limit(_MOST_ROWS)), result.plan.context["words"]
        self.drawn = self.segments[:_MOST_DRAWN]
        self._rate_format = "~r" if result.settings.amount else "~%"

    def charts(self, width: int) -> dict[str, Chart]:
        if not self.drawn:
            return {}
        characters = width // 14
        rows = [
            {name: row[name] for name in ("rate", "rest_rate", "direction")}
            | {"key": axis_key(place, _label(row["condition"], row["attribute"], characters))}
            for place, row in enumerate(self.drawn)
        ]
        names = alt.Y("key:N", title=None).axis(labelExpr=KEY_LINES, ticks=False, domain=False, labelPadding=8)
        base = plot(rows).encode(names)
        rate = alt.X("rate:Q", title=wrapped(self.words.measure, characters, 2))
        rate = rate.axis(format=self._rate_format, tickCount=4)
        colour = alt.Color("direction:N", title=None).scale(domain=["favours", "avoids"], range=[ORANGE, BLUE])
        chart = alt.layer(
            base.mark_rule(color=GREY, aria=False).encode(rate, alt.X2("rest_rate:Q")),
            base.mark_point(color=GREY, fill="white", opacity=1, size=60, aria=False).encode(alt.X("rest_rate:Q")),
            base.mark_circle(opacity=1, size=110, aria=False).encode(rate, colour),
        )
        return {"rates": chart.properties(width=width // 2 - 30, height=alt.Step(62))}


def _label(condition: str, attribute: str | None, characters: int) -> list[str]:
    return [*wrapped(condition, characters, 3), *wrapped(f"on {attribute or 'all items'}", characters, 1)]
