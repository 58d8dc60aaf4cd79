"""What leaving out a block would do to the top ranks, in words."""

from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.analyses.audit.story import Shown, first
from blocklift_sql.output.rows import Row


def changed_blocks(result: AuditResult, most: int) -> Shown | None:
    """Each block with a finding whose absence changes the top ranks, the most changed first. Leaving out any voters
    moves close ranks, so for the others it is no news. None where there is nothing to ask."""
    if not result.impact_pairs or not len(result.findings):
        return None
    keys, found = result.plan.tables["detection"], result.findings.set_alias("found")
    counts = "count(*) filter (change = 'leaves') as leaving, count(*) filter (change = 'enters') as entering"
    moves = result.impact.set_alias("moves").join(found, keys, "semi").aggregate(f"{keys}, {counts}")
    shown = first(moves, f"greatest(leaving, entering) > {result.settings.top}, leaving + entering desc, {keys}", most)
    for row in shown.rows:
        row["is_tied"] = max(row["leaving"], row["entering"]) > result.settings.top
        row["change"] = _change(row)
    return shown


def _change(row: Row) -> str:
    if row["is_tied"]:
        return "too many items tie for the top ranks to say which would move"
    ties = "" if row["leaving"] == row["entering"] else ", as tied items share a rank"
    return f"{row['leaving']:,} would leave and {row['entering']:,} enter{ties}"
