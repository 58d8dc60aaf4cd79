"""What an audit returns."""

import duckdb

from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.analyses.result import Result, ResultTable
from blocklift_sql.errors import InputError
from blocklift_sql.tiers import Tier

_NEEDS = {
    "impact": "ranks items, and the votes have no item column. Set item.",
    "across_slices": "pools slices, and there are none. Set slice_by.",
    **dict.fromkeys(["period_lift", "trend"], "follows the votes over time. Set period to a column of dates."),
}


class AuditResult(Result):
    settings: AuditSettings
    detection = ResultTable("One row per block: does it favour or avoid something?")
    findings = ResultTable("One row per detected or partially detected cell, strongest first.")
    attribute_lift = ResultTable("One row per block and attribute.")
    cluster_lift = ResultTable("One row per block and cluster.")
    block_lift = ResultTable("One row per block, over all items.")
    gaps = ResultTable("One row per block over all items, and per real gap too small to be a finding: each in words.")
    target_lift = ResultTable("One row per slice and block column, pooled over all targets. Empty without targets.")
    impact = ResultTable(
        "One row per block and item that enters or leaves the top ranks, or what is funded, without it."
    )
    across_slices = ResultTable("With slice_by, one row per cell: its pooled ratio, and whether the slices differ.")
    period_lift = ResultTable("With period, one row per cell and period.")
    trend = ResultTable("With period, one row per cell: whether its ratio changed, and when.")

    def _model(self, name: str) -> duckdb.DuckDBPyRelation:
        """A step that only the presentation reads. It needs few of the estimates, and the reasons of few cells."""
        return self._engine.table(self.plan.using(verdicts="verdicts_in_brief").storing(reasons="ephemeral"), name)

    @property
    def impact_pairs(self) -> int:
        """How many pairs of a block and an item `impact` ranks, which is what it costs; 0 with no item column."""
        return self._engine.table(self.plan, "impact_size").fetchall()[0][0] if "impact" in self.tables else 0

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        if name in _NEEDS and name not in self.tables:
            raise InputError(f"{name} {_NEEDS[name]}")
        return super().table(name)

    def reaches(self, tier: Tier | str) -> bool:
        """Whether any verdict in `detection`, `findings` or `target_lift` is this strong or stronger.
        With "significant", whether any gap is beyond chance, however small. With "change", whether any `alert` in
        `trend` is true."""
        if tier == "change":
            return bool(len(self.trend.filter("alert")))
        if tier == "significant":
            lifts = (self.block_lift, self.attribute_lift, self.cluster_lift, self.target_lift)
            return any(len(table.filter(f"q_value <= {self.settings.alpha}")) for table in lifts)
        strong_enough = list(Tier)[: list(Tier).index(Tier(tier)) + 1]
        tables = (self.detection, self.findings, self.target_lift)
        return any(row[0] in strong_enough for table in tables for row in table.select("verdict").fetchall())
