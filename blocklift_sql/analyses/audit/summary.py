"""An audit in words, for a terminal. It reads the result tables and nothing else."""

import duckdb

from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.output.rows import Row, records
from blocklift_sql.output.text import WIDTH, aligned, check_lines, counted, paragraph, shortened
from blocklift_sql.tiers import FLOORS, Tier

_MOST_BLOCKS = 15
_MOST_FINDINGS = 8
_MOST_IMPACTS = 4
_MOST_PAIRS_UNASKED = 1_000_000
_RARE = 0.01
_BY_VERDICT = f"list_position({[tier.value for tier in Tier]}, verdict)"


def summarize(result: AuditResult) -> str:
    blocks = records(ranked_blocks(result).order("place"))
    sections = [
        paragraph(headline(result)),
        _verdicts(blocks, result.settings.reference),
        _findings(result),
        _impact(result),
        check_lines(records(result.checks)),
        paragraph(" ".join(cautions(result))),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def ranked_blocks(result: AuditResult) -> duckdb.DuckDBPyRelation:
    """`detection`, with each block's `place`: by verdict, and then by its strongest preference."""
    keys = result.plan.tables["detection"]
    best = result.findings.filter("effect > 1").aggregate(f"{keys}, max(effect) as best").set_alias("best")
    place = f"row_number() over (order by {_BY_VERDICT}, best desc nulls last, {keys}) as place"
    return result.detection.set_alias("blocks").join(best, keys, "left").project(f"*, {place}")


def headline(result: AuditResult) -> str:
    """The whole audit in a sentence or two."""
    verdicts = [verdict for (verdict,) in result.detection.select("verdict").fetchall()]
    favouring = sum(verdict in (Tier.DETECTED, Tier.PARTIALLY_DETECTED) for verdict in verdicts)
    findings = counted(len(result.findings), "finding")
    if favouring:
        verb = "favours" if favouring == 1 else "favour"
        return f"{favouring:,} of {counted(len(verdicts), 'block')} {verb} something, with {findings} in all."
    if len(result.findings):
        return f"No block is shown to favour an attribute or cluster, but the audit has {findings}."
    if _any_cell(result, "reason_code = 'small_gap'"):
        floor = FLOORS[Tier.PARTIALLY_DETECTED]
        return f"No findings: some gaps are too large for chance, but every one is under {floor:g} times."
    if set(verdicts) == {Tier.INCONCLUSIVE}:
        return "No findings, but no block could be cleared either: every verdict is inconclusive."
    return "No findings: no block favours or avoids anything by enough to tell from chance."


def cautions(result: AuditResult) -> list[str]:
    sentences = ["These are associations, not causes."]
    if _any_cell(result, f"global_rate > 0 and global_rate < {_RARE}"):
        sentences.append("Some rates are near zero, where lift swings widely: read odds_ratio and its interval.")
    return sentences


def _any_cell(result: AuditResult, condition: str) -> bool:
    tables = (result.attribute_lift, result.cluster_lift, result.block_lift)
    return any(len(table.filter(condition)) for table in tables)


def block_name(row: Row) -> str:
    """A block, with its column and slice where the audit has several."""
    name = f"{row['block_column']}={row['block']}" if "block_column" in row else str(row["block"])
    name = f"group {name}" if name.isdigit() else name
    return f"{row['slice']}: {name}" if "slice" in row else name


def _verdicts(blocks: list[Row], reference: object) -> list[str]:
    shown = blocks[:_MOST_BLOCKS]
    has_targets = any(row["basis"] == "targets" for row in shown)
    header = ["Block", "Voters", "Verdict", *(["Average lift"] if has_targets else []), "Evidence"]
    rows: list[list[object]] = [
        [
            shortened(block_name(row), 22),
            row["voters"],
            "(reference)" if row["block"] == str(reference) else row["verdict"].replace("_", " "),
            *([None if row["average_lift"] is None else round(row["average_lift"], 2)] if has_targets else []),
            row["evidence"],
        ]
        for row in shown
    ]
    head, *body = (shortened(f"  {line}", WIDTH) for line in aligned(header, rows))
    lines = ["Does each block favour something?", head]
    for row, line in zip(shown, body, strict=True):
        lines.append(line)
        if row["verdict"] == Tier.INCONCLUSIVE and row["block"] != str(reference):
            lines += paragraph(row["reason"], "      ")
    if len(blocks) > len(shown):
        lines.append(f"  ... and {len(blocks) - len(shown):,} more, none stronger: see --table detection")
    return lines


def _findings(result: AuditResult) -> list[str]:
    total = len(result.findings)
    # A preference forces avoidance of other things, so preferences are the news.
    findings = records(result.findings.order(f"effect < 1, {result.plan.tables['findings']}").limit(_MOST_FINDINGS))
    lines = []
    for direction, title in (("favours", "Favoured"), ("avoids", "Avoided")):
        rows = [row for row in findings if row["direction"] == direction]
        lines += [f"{title}, strongest first"] if rows else []
        for row in rows:
            lines += paragraph(f"{row['sentence']} [{row['verdict'].replace('_', ' ')}]", "  - ")
    if total > len(findings):
        lines.append(f"  ... and {total - len(findings):,} more: see --table findings")
    return lines


def has_impact(result: AuditResult) -> bool:
    """Without the only block there would be no votes, which is not worth saying."""
    return result.impact_pairs > 0 and len(result.block_lift.filter("exposed < global_exposed")) > 0


def impacts(result: AuditResult) -> list[Row]:
    """Each block whose absence changes the top ranks, with its numbers of items, the most changed first."""
    keys = result.plan.tables["detection"]
    counts = "count(*) filter (change = 'leaves') as leaving, count(*) filter (change = 'enters') as entering"
    return records(result.impact.aggregate(f"{keys}, {counts}").order(f"leaving + entering desc, {keys}"))


def _impact(result: AuditResult) -> list[str]:
    top = f"the top {counted(result.settings.top, 'item')}"
    if not has_impact(result):
        return []
    if result.impact_pairs > _MOST_PAIRS_UNASKED:
        return paragraph(f"For what each block changed in {top}, see --table impact.")
    blocks = impacts(result)
    if not blocks:
        return paragraph(f"Impact: leaving out any one block would not change {top}.")
    lines = [f"Impact on {top}, by rate: see --table impact"]
    for row in blocks[:_MOST_IMPACTS]:
        name = shortened(block_name(row), 34)
        lines.append(f"  - Without {name}, {row['leaving']:,} would leave and {row['entering']:,} enter.")
    if len(blocks) > _MOST_IMPACTS:
        lines.append(f"  ... and {counted(len(blocks) - _MOST_IMPACTS, 'more block')}")
    return lines
