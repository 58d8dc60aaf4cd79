"""An audit's story, for a report."""

import duckdb

from blocklift_sql.analyses.audit import charts
from blocklift_sql.analyses.audit.impact import changed_blocks
from blocklift_sql.analyses.audit.readout import figures
from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.analyses.audit.story import IS_FINDING, Shown, Story, first, standing
from blocklift_sql.output.charts import Chart
from blocklift_sql.output.rows import Row, records

_MOST_BLOCKS, _MOST_FINDINGS, _MOST_IMPACTS, _MOST_MOVES = 12, 16, 6, 5
_MOST_COLUMNS, _MOST_ROWS = 14, 20


class Grid:
    """The blocks and labels of the clearest findings, then the most exposed, and the cells where they cross."""

    def __init__(self, result: AuditResult, kind: str) -> None:
        self.kind, keys = kind, result.plan.tables["detection"]
        label = "'all items'" if kind == "block" else kind
        order = f"not {IS_FINDING}, case when {IS_FINDING} then round(-abs(ln(effect_low)), 7) end, exposed desc"
        place = f"row_number() over (order by {order}, {label}, {keys}) as place"
        compared = result.table(f"{kind}_lift").filter("reason_code <> 'reference'")
        cells = compared.project(f"{keys}, {label} as label, effect, {IS_FINDING} as is_finding, {place}")
        blocks, labels = (cells.aggregate(f"{key}, min(place) as first_place") for key in (keys, "label"))
        columns, rows = blocks.order("first_place").limit(_MOST_COLUMNS), labels.order("first_place").limit(_MOST_ROWS)
        crossed = cells.set_alias("cells").join(columns.set_alias("blocks"), keys, "semi")
        self.cells = first(crossed.join(rows.set_alias("labels"), "label", "semi"), "place", 10**6).rows
        self.columns = Shown(first(columns, keys, _MOST_COLUMNS).rows, len(blocks))
        self.rows = Shown(records(rows.order("try_cast(label as double), label")), len(labels))


class Content:
    standing = staticmethod(standing)

    def __init__(self, result: AuditResult) -> None:
        self._result, self.story = result, Story(result, _MOST_FINDINGS, _MOST_BLOCKS)
        kinds = [kind for kind in ("attribute", "cluster") if len(result.table(f"{kind}_lift"))] or ["block"]
        grids = zip(("heatmap", "clusters"), (Grid(result, kind) for kind in kinds), strict=False)
        self.grids = {name: grid for name, grid in grids if grid.cells}
        self.impacts = changed_blocks(result, _MOST_IMPACTS)
        for block in self.impacts.rows if self.impacts else ():
            own = self._rows_of(result.impact, block)
            for change, rank in (("leaves", "item_rank"), ("enters", "item_rank_without")):
                block[change] = first(own.filter(f"change = '{change}'"), f"{rank}, item", _MOST_MOVES)

    def _rows_of(self, table: duckdb.DuckDBPyRelation, row: Row, *more: tuple[str, str]) -> duckdb.DuckDBPyRelation:
        for column, value in [*((key, row[key]) for key in self.story.keys.split(", ")), *more]:
            table = table.filter(duckdb.ColumnExpression(column) == duckdb.ConstantExpression(value))
        return table

    def figures(self, row: Row) -> dict[str, str]:
        """For a row of `block_lift`, or a finding."""
        if "kind" in row:
            table = self._result.table(f"{row['kind']}_lift")
            [row] = records(self._rows_of(table, row, (row["kind"], row["label"])))
        return figures(row, bool(self._result.settings.amount), self.story.words.within)

    def charts(self, width: int) -> dict[str, Chart]:
        story = self.story
        drawn = {
            name: charts.heatmap(grid.cells, grid.columns.rows, grid.rows.rows, width)
            for name, grid in self.grids.items()
        }
        overall = [
            charts.Estimate(
                f"{row['name']} against {row['rest_name']}",
                *(row["rate_ratio"], row["rate_ratio_low"], row["rate_ratio_high"]),
                row["reason_code"] in ("finding", "small_gap"),
            )
            for row in story.readouts.rows
            if row["rate_ratio_low"] is not None
        ]
        on_labels = [
            charts.Estimate(
                f"{row['name']} {row['direction']} {story.label_name(row)}",
                *(row["effect"], row["effect_low"], row["effect"]),
                True,
            )
            for row in story.findings.rows
        ]
        estimates = overall + on_labels if story.leads_with_readout else on_labels + overall
        return drawn | ({"forest": charts.forest(estimates, width)} if estimates else {})
