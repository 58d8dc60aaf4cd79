"""What the report of association rules shows, and its chart."""

import altair as alt

from blocklift_sql.analyses.rules import summary
from blocklift_sql.analyses.rules.result import RulesResult
from blocklift_sql.output.charts import BLUE, NARROW, ORANGE, Chart, plot
from blocklift_sql.output.rows import records

_MOST_POINTS, _MOST_ROWS = 1000, 40


class Content:
    def __init__(self, result: RulesResult) -> None:
        self.headline, self.total = summary.headline(result), len(result.rules)
        self.points = records(summary.strongest(result).limit(_MOST_POINTS))
        self.rules = [rule | {"name": summary.rule_name(rule, result.settings)} for rule in self.points[:_MOST_ROWS]]

    def charts(self, width: int) -> dict[str, Chart]:
        if not self.points:
            return {}
        fields = ("support", "confidence", "lift", "is_beyond_chance")
        rows = [{name: rule[name] for name in fields} for rule in reversed(self.points)]
        supports, reach = [row["support"] for row in rows], max(2, *(row["lift"] for row in rows))
        colour = alt.Scale(type="log", domain=[1 / reach, 1, reach], range=[BLUE, "#d9d9d9", ORANGE], clamp=True)
        legend = alt.Legend(values=[1 / reach, 1, reach], format=".2~r", gradientLength=170, gradientThickness=10)
        scatter = plot(rows).mark_circle(size=45, aria=False)
        chart: Chart = scatter.encode(
            alt.X("support:Q", title="Support")
            .scale(type="log", domain=[min(supports) / 1.2, min(max(supports) * 1.2, 1)], nice=False)
            .axis(format=".2~p", tickCount=5, labelOverlap="greedy", labelSeparation=8),
            alt.Y("confidence:Q", title="Confidence").scale(domain=[0, 1]).axis(format="%", tickCount=5),
            alt.Color("lift:Q", title="Lift", scale=colour, legend=legend),
            opacity=alt.condition("datum.is_beyond_chance", alt.value(0.9), alt.value(0.3)),
        ).properties(width=width - 80, height=240 if width <= NARROW else 340)
        return {"scatter": chart}
