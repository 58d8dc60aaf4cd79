"""Rings in words, for a terminal. It reads the result tables and nothing else."""

from blocklift_sql.analyses.rings.result import RingsResult
from blocklift_sql.errors import listing
from blocklift_sql.output.rows import Row, records
from blocklift_sql.output.text import check_lines, counted, paragraph

_MOST_RINGS = 10
ASSUMPTION = (
    "This assumes that honest fans of a list each select only about half of it, or more where its items are popular. "
    "Devoted fans who select nearly all of it look the same as a ring, so it shows agreement, not intent."
)


def summarize(result: RingsResult) -> str:
    groups = described(result, _MOST_RINGS)
    sections = [paragraph(headline(result))]
    for group in groups:
        lines = paragraph(f"{group['name']}: {group['sentence']}", "- ")
        lines += paragraph(f"Items: {listing(group['items'], 10)}.", "  ")
        sections.append(lines + paragraph(group["impact"], "  "))
    if more := len(result.rings) - len(groups):
        sections.append([f"... and {more:,} more: see --table rings"])
    if groups:
        sections.append(paragraph(f"{ASSUMPTION} For the voters' ids, see --table members."))
    return "\n\n".join("\n".join(lines) for lines in [*sections, check_lines(records(result.checks))])


def headline(result: RingsResult) -> str:
    if reason := records(result.checks.filter("name = 'too_little_data'")):
        return str(reason[0]["message"])
    slates, tastes = (len(result.rings.filter(f"kind = '{kind}'")) for kind in ("slate", "taste"))
    found = (
        f"{counted(slates, 'group')} voted a common slate." if slates else "No group was found to vote a common slate."
    )
    return found + (f" {counted(tastes, 'other group')} showed a shared taste." if tastes else "")


def described(result: RingsResult, most: int) -> list[Row]:
    """The first groups, each with a name and what leaving it out would do."""
    groups = records(result.rings.limit(most))
    for group in groups:
        group["name"] = f"{group['ring']} in {group['slice']}" if "slice" in group else group["ring"]
        group["impact"] = _impact(result, group["ring"])
    return groups


def _impact(result: RingsResult, ring: str) -> str:
    if len(result.checks.filter("name = 'impact_left_out'")):
        return ""
    moves, top = records(result.impact.filter(f"block = '{ring}'")), result.settings.top
    changes = [
        f"{listing(items, 5)} would {verb}"
        for verb in ("leave", "enter")
        if (items := [move["item"] for move in moves if move["change"] == f"{verb}s"])
    ]
    return f"Without them, {' and '.join(changes) or 'no item would leave or enter'} the top {top:,}."
