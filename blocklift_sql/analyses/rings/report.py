"""What the report of rings shows, and its pictures."""

import altair as alt

from blocklift_sql.analyses.rings import summary
from blocklift_sql.analyses.rings.result import RingsResult
from blocklift_sql.output.charts import KEY_LINES, ORANGE, Chart, axis_key, plot, wrapped
from blocklift_sql.output.rows import Row

_MOST_RINGS = 40
_COLOURS = {"selected": ORANGE, "not selected": "#d5d8dd", "not shown": "#f7f8f9"}


class Content:
    def __init__(self, result: RingsResult) -> None:
        self.headline, self.assumption, self.total = summary.headline(result), summary.ASSUMPTION, len(result.rings)
        self.groups, cells = summary.described(result, _MOST_RINGS), result.picture
        for group in self.groups:
            group["cells"] = [cell for cell in cells if cell["ring"] == group["ring"]]

    def charts(self, width: int) -> dict[str, Chart]:
        return {group["ring"]: _picture(group, width) for group in self.groups if group["cells"]}


def _picture(group: Row, width: int) -> Chart:
    keys = {item: axis_key(place, wrapped(item, width // 30, 1)) for place, item in enumerate(group["items"])}
    rows = [
        {
            "side": "Members" if cell["is_member"] else "Everyone else",
            "voter": cell["line"],
            "item": keys[cell["item"]],
            "mark": cell["mark"],
        }
        for cell in group["cells"]
    ]
    marks = [mark for mark in _COLOURS if any(row["mark"] == mark for row in rows)]
    cells = plot(rows).mark_rect(stroke="white", strokeWidth=0.5, aria=False)
    chart: Chart = (
        cells.encode(
            alt.X("voter:O", axis=None),
            alt.Y("item:N", title=None).axis(labelExpr=KEY_LINES, ticks=False, domain=False),
            alt.Color("mark:N", title=None).scale(domain=marks, range=[_COLOURS[mark] for mark in marks]),
        )
        .properties(width=int(width * 0.34), height=16 * len(keys))
        .facet(column=alt.Column("side:N", title=None, sort=["Members", "Everyone else"]), spacing=12)
    )
    return chart
