"""What an audit's report shows, and what it leaves out."""

from dataclasses import dataclass

import duckdb

from blocklift_sql.analyses.audit import charts as audit_charts
from blocklift_sql.analyses.audit import summary
from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.output.charts import Chart
from blocklift_sql.output.rows import Row, records

_MOST_VERDICTS, _MOST_FINDINGS, _MOST_CLUSTERS, _MOST_IMPACTS, _MOST_MOVES = 12, 16, 12, 6, 5
_MOST_COLUMNS, _MOST_ROWS = 14, 20
_IS_FINDING = "verdict in ('detected', 'partially_detected')"
_NEWS_FIRST = "effect < 1, greatest(effect, 1 / effect) desc, q_value"


@dataclass(frozen=True)
class Shown:
    rows: list[Row]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.rows)


def _first(table: duckdb.DuckDBPyRelation, order: str, most: int) -> Shown:
    rows = records(table.order(order).limit(most))
    return Shown([row | {"name": summary.block_name(row)} for row in rows], len(table))


class Content:
    def __init__(self, result: AuditResult) -> None:
        self._result, self._keys = result, result.plan.tables["detection"]
        self.headline, self.cautions = summary.headline(result), summary.cautions(result)
        self.verdicts = _first(summary.ranked_blocks(result), "place", _MOST_VERDICTS)
        self.findings = self._findings()
        self.kind = next((kind for kind in ("attribute", "cluster") if len(result.table(f"{kind}_lift"))), "block")
        self.columns, self.rows, self.cells = self._grid()
        clusters = result.cluster_lift.filter("chi_squared is not null")
        self.clusters = _first(clusters, f"chi_squared desc, {self._keys}, cluster", _MOST_CLUSTERS)
        self.impacts = self._impacts() if summary.has_impact(result) else None

    def charts(self, width: int) -> dict[str, Chart]:
        charts = {"heatmap": audit_charts.heatmap(self.cells, self.columns.rows, self.rows.rows, width)}
        if self.findings.rows:
            charts["forest"] = audit_charts.forest(self.findings.rows, width)
        if self.clusters.rows:
            charts["clusters"] = audit_charts.contributions(self.clusters.rows, width)
        return charts

    def _cells(self, kind: str) -> duckdb.DuckDBPyRelation:
        label = "'all items'" if kind == "block" else kind
        columns = "*" if kind == "block" else f"* exclude ({kind})"
        return self._result.table(f"{kind}_lift").project(f"'{kind}' as kind, {label} as label, {columns}")

    def _findings(self) -> Shown:
        keys = f"kind, label, {self._keys}"
        cells = self._cells("attribute").union(self._cells("cluster")).union(self._cells("block"))
        sentences = self._result.findings.project(f"{keys}, sentence").set_alias("sentences")
        return _first(cells.set_alias("cells").join(sentences, keys), f"{_NEWS_FIRST}, {keys}", _MOST_FINDINGS)

    def _grid(self) -> tuple[Shown, Shown, list[Row]]:
        """The blocks and labels of the strongest findings, then the most exposed, and the cells where they cross."""
        order = f"not {_IS_FINDING}, case when {_IS_FINDING} then (effect < 1, -abs(ln(effect))) end, exposed desc"
        place = f"row_number() over (order by {order}, label, {self._keys}) as place"
        cells = self._cells(self.kind).project(f"{self._keys}, label, lift, {_IS_FINDING} as is_finding, {place}")
        blocks, labels = (cells.aggregate(f"{keys}, min(place) as first_place") for keys in (self._keys, "label"))
        columns, rows = blocks.order("first_place").limit(_MOST_COLUMNS), labels.order("first_place").limit(_MOST_ROWS)
        crossed = cells.set_alias("cells").join(columns.set_alias("blocks"), self._keys, "semi")
        crossed = crossed.join(rows.set_alias("labels"), "label", "semi")
        return (
            Shown(_first(columns, self._keys, _MOST_COLUMNS).rows, len(blocks)),
            Shown(records(rows.order("try_cast(label as double), label")), len(labels)),
            _first(crossed, "place", _MOST_COLUMNS * _MOST_ROWS).rows,
        )

    def _impacts(self) -> Shown:
        blocks = summary.impacts(self._result)
        for block in blocks[:_MOST_IMPACTS]:
            own = self._result.impact
            for key in self._keys.split(", "):
                own = own.filter(duckdb.ColumnExpression(key) == duckdb.ConstantExpression(block[key]))
            block["name"] = summary.block_name(block)
            for change, rank in (("leaves", "item_rank"), ("enters", "item_rank_without")):
                block[change] = _first(own.filter(f"change = '{change}'"), f"{rank}, item", _MOST_MOVES)
        return Shown(blocks[:_MOST_IMPACTS], len(blocks))
