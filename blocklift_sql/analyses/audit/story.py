"""What is worth telling of an audit. The summary and the report both tell this, so they can't disagree.

It chooses among the rows of the result tables, and computes nothing that they don't hold.
"""

from dataclasses import dataclass

import duckdb

from blocklift_sql.analyses.audit.plan import STRONGEST_FIRST
from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.analyses.audit.words import Words
from blocklift_sql.output.rows import Row, records
from blocklift_sql.output.text import counted
from blocklift_sql.tiers import THRESHOLDS, Tier

IS_FINDING = "verdict in ('detected', 'partially_detected')"
_IS_REAL = "reason_code in ('finding', 'small_gap')"
_MOST_SMALL_GAPS, _MOST_READOUTS, _MOST_POOLED, _MOST_NAMED = 3, 6, 4, 4
_SWINGS = "global_rate > 0 and global_rate < 0.01"
_TOO_THIN = "No findings, but there is too little evidence to clear any block either."
_STANDINGS = {
    "small_gap": "real, but small",
    "item_mix": "explained by item mix",
    "peers": "like its peers",
    "thin_data": "too little data",
}


@dataclass(frozen=True)
class Shown:
    rows: list[Row]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.rows)


def block_name(row: Row) -> str:
    """A block, with its column and slice where the audit has several."""
    name = f"{row['block_column']}={row['block']}" if "block_column" in row else str(row["block"])
    name = f"group {name}" if name.isdigit() else name
    return f"{row['slice']}: {name}" if "slice" in row else name


def first(table: duckdb.DuckDBPyRelation, order: str, most: int) -> Shown:
    rows = records(table.order(order).limit(most))
    return Shown([row | {"name": block_name(row)} for row in rows], len(table) if len(rows) == most else len(rows))


def standing(row: Row) -> str:
    """A verdict in words. A tier alone would call a small but certain gap inconclusive."""
    if row["verdict"] in (Tier.DETECTED, Tier.PARTIALLY_DETECTED) or "reason_code" not in row:
        return str(row["verdict"]).replace("_", " ")
    return _STANDINGS.get(row["reason_code"], "could be chance")


def _weight(rows: list[Row]) -> tuple[bool, float]:
    """How much of a claim the first of these rows has to the headline."""
    if not rows or rows[0].get("reason_code", "finding") not in ("finding", "small_gap"):
        return False, 0
    return rows[0].get("reason_code", "finding") == "finding", max(rows[0]["effect_low"], 1 / rows[0]["effect_low"])


class Story:
    def __init__(self, result: AuditResult, most_findings: int, most_blocks: int) -> None:
        self._result, self.keys = result, result.plan.tables["detection"]
        self.words: Words = result.plan.context["words"]
        order, told = f"{STRONGEST_FIRST}, {self.keys}, kind, label", result.gaps.filter("not is_mirror")
        self._on_labels = result.findings.filter("kind <> 'block' and not is_mirror")
        self.findings = first(self._on_labels, order, most_findings)
        self.small_gaps = first(told.filter("kind <> 'block'"), order, 0 if self.findings.rows else _MOST_SMALL_GAPS)
        has_targets = result.plan.context["has_targets"]
        self.pooled = records(result.target_lift.order("p_value").limit(_MOST_POOLED)) if has_targets else []
        self.has_labels = len(result.detection.filter("basis <> 'overall'")) > 0
        self._untested = told.filter("kind = 'block' and effect is null and reason_code <> 'reference'")
        self.readouts = self._readouts(told.filter("kind = 'block' and effect is not null"))
        self.leads_with_readout = bool(self.readouts.rows) and _weight(self.readouts.rows) >= max(
            _weight(self.findings.rows), _weight(self.small_gaps.rows)
        )
        self._judged = self._judged_blocks()
        self.blocks = first(self._judged.filter("best is not null"), f"best desc, {self.keys}", most_blocks)
        self.targeted = [row for row in self.blocks.rows if row["basis"] == "targets"]
        self.headline = self._headline()

    def _readouts(self, overall: duckdb.DuckDBPyRelation) -> Shown:
        """Each block against the rest or the control, unless the labels are the question and the gap is no news."""
        settings = self._result.settings
        is_the_question = not self.has_labels or (settings.reference is not None and not self.pooled)
        if not is_the_question or self.findings.rows:
            overall = overall.filter(_IS_REAL)
        said = overall.project(f"{self.keys}, sentence, rest_name").set_alias("said")
        rows = self._result.block_lift.set_alias("cells").join(said, self.keys)
        return first(rows, f"not {IS_FINDING}, not {_IS_REAL}, {STRONGEST_FIRST}, {self.keys}", _MOST_READOUTS)

    def _judged_blocks(self) -> duckdb.DuckDBPyRelation:
        """`detection`, with the strength of each block's `best` finding on a label."""
        on_labels = self._result.findings.filter("kind <> 'block'")
        best = on_labels.aggregate(f"{self.keys}, round(max(abs(ln(effect_low))), 7) as best").set_alias("best")
        judged = self._result.detection.filter("basis <> 'overall'").set_alias("blocks")
        compared = self._result.block_lift.filter("reason_code <> 'reference'").set_alias("compared")
        return judged.join(compared, self.keys, "semi").set_alias("judged").join(best, self.keys, "left")

    @property
    def is_two_sided(self) -> bool:
        """Whether there are just two blocks, each the other's comparison."""
        return len(self._result.detection) == 2 and len(self._result.findings.filter("is_mirror")) > 0

    def label_name(self, row: Row) -> str:
        return f"{self.words.cluster if row['kind'] == 'cluster' else self.words.attribute}{row['label']}"

    def _headline(self) -> str:
        found = [row for row in self.pooled if row["verdict"] in (Tier.DETECTED, Tier.PARTIALLY_DETECTED)]
        if found and (self._result.settings.own_group or not self.findings.rows):
            return str(found[0]["sentence"])
        if self.leads_with_readout:
            return str(self.readouts.rows[0]["sentence"])
        if self.findings.rows:
            return self._count_of_findings()
        if self.small_gaps.rows:
            return f"No gap is large enough to be a finding. {self.small_gaps.rows[0]['sentence']}"
        if not self.has_labels:
            return f"Nothing could be compared. {self._untested.select('sentence').fetchall()[0][0]}"
        if not len(self._judged.filter("verdict <> 'inconclusive'")):
            return _TOO_THIN
        limits = [limit for (limit,) in self._judged.select("ruled_out").fetchall()]
        bound = "Some comparisons have too little data to rule out a large gap."
        if None not in limits:
            bound = f"A rate over {max(limits):.2f} times the rest's, or as far under it, is ruled out everywhere."
        return f"No findings: no block favours or avoids anything by enough to tell from chance. {bound}"

    def _count_of_findings(self) -> str:
        top, total = self.findings.rows[0], self.findings.total
        claim = f"{top['name']} {top['direction']} {self.label_name(top)}"
        if self.is_two_sided:
            names = " and ".join(block_name(row) for row in records(self._result.detection))
            return f"There {'is' if total == 1 else 'are'} {counted(total, 'difference')} between {names}" + (
                f": {claim}." if total == 1 else f". The clearest is that {claim}."
            )
        directions = [way[:-1] for (way,) in self._on_labels.select("direction").distinct().order("1 desc").fetchall()]
        verb = " or ".join(way + "s" * (self.blocks.total == 1) for way in directions)
        count = f"{self.blocks.total:,} of {counted(len(self._result.detection), 'block')} {verb} something"
        return (
            f"{count}: {claim}." if total == 1 else f"{count}, with {total:,} findings. The clearest is that {claim}."
        )

    def other_blocks(self) -> str:
        """The blocks with no finding on a label, folded into a line."""
        others = self._judged.filter("best is null")
        named = first(others, self.keys, _MOST_NAMED)
        if not named.total or self.headline == _TOO_THIN:
            return ""
        what = self.words.attribute.strip() if len(self._result.attribute_lift) else self.words.cluster.strip()
        names = counted(named.total, "other block") if named.left_out else ", ".join(row["name"] for row in named.rows)
        line = f"No finding on a particular {what or 'attribute'} for {names if self.blocks.total else 'any block'}."
        unsettled = len(others.filter("verdict = 'inconclusive'"))
        doubted = "them" if unsettled == named.total else f"{unsettled:,} of them"
        return f"{line} The evidence can't clear {'it' if named.total == 1 else doubted}." if unsettled else line

    def cautions(self) -> list[str]:
        rows = [*self.findings.rows, *self.readouts.rows, *self.pooled]
        sentences = []
        if any(row["verdict"] == Tier.PARTIALLY_DETECTED for row in rows):
            detected, partially, _ = THRESHOLDS.values()
            sentences.append(
                f'A tier is a size, not a doubt: "partially detected" is an effect of {partially:g} times or more, '
                f'and "detected" of {detected:g}.'
            )
        sentences.append("These are associations, not causes, unless the groups were assigned at random.")
        if (
            not self._result.settings.amount
            and len(self._result.block_lift.filter(_SWINGS))
            and not self.leads_with_readout
        ):
            sentences.append("Some rates are near zero, where lift swings widely: read odds_ratio and its interval.")
        return sentences
