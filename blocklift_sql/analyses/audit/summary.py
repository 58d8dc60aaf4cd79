"""An audit's story, for a terminal."""

from blocklift_sql.analyses.audit.impact import changed_blocks
from blocklift_sql.analyses.audit.readout import figures
from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.analyses.audit.story import Shown, Story, standing
from blocklift_sql.output.rows import records
from blocklift_sql.output.text import WIDTH, aligned, check_lines, counted, paragraph, percent, shortened

_MOST_BLOCKS, _MOST_FINDINGS, _MOST_IMPACTS = 12, 8, 4
_MOST_PAIRS_UNASKED = 1_000_000


def summarize(result: AuditResult) -> str:
    story = Story(result, _MOST_FINDINGS, _MOST_BLOCKS)
    overall = [_readouts(result, story)]
    on_labels = [_findings(story), _pooled(story), _blocks(story), paragraph(story.other_blocks())]
    sections = [
        paragraph(story.headline),
        *(overall + on_labels if story.leads_with_readout else on_labels + overall),
        _impact(result),
        check_lines(records(result.checks)),
        paragraph(" ".join(story.cautions())),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _more(shown: Shown, table: str) -> list[str]:
    return [f"  ... and {shown.left_out:,} more: see --table {table}"] if shown.left_out else []


def _readouts(result: AuditResult, story: Story) -> list[str]:
    if not story.readouts.rows:
        return []
    level = percent(result.settings.confidence_level)
    lines = paragraph(f"The {story.words.measure}{' over all items' * story.has_labels}, with {level} intervals")
    for row in story.readouts.rows:
        lines += paragraph(f"{row['name']} against {row['rest_name']} [{standing(row)}]", "  ")
        for name, text in figures(row, bool(result.settings.amount), story.words.within).items():
            lines += paragraph(text, f"    {name:12}")
    return lines + _more(story.readouts, "gaps")


def _findings(story: Story) -> list[str]:
    if not story.findings.rows:
        rows = [row for row in story.small_gaps.rows if row["sentence"] not in story.headline]
        lines = [line for row in rows for line in paragraph(row["sentence"], "  - ")]
        return ["Real gaps that are too small to be findings", *lines, *_more(story.small_gaps, "gaps")] if rows else []
    lines = ["Findings, the clearest first"]
    for row in story.findings.rows:
        lines += paragraph(f"{row['sentence']} [{standing(row)}]", "  - ")
        if row["echoes"]:
            lines += paragraph(f"Its echoes, gaps that follow from it: {shortened(row['echoes'], 150)}", "      ")
    return lines + _more(story.findings, "findings")


def _pooled(story: Story) -> list[str]:
    rows = [row for row in story.pooled if row["sentence"] != story.headline]
    lines = [line for row in rows for line in paragraph(row["sentence"], "  - ")]
    return ["All targets together", *lines] if lines else []


def _blocks(story: Story) -> list[str]:
    """Where a block has targets its verdict is about them, and otherwise it only repeats its findings."""
    rows = [[shortened(row["name"], 22), row["voters"], standing(row), row["evidence"]] for row in story.targeted]
    table = aligned(["Block", shortened(story.words.subject, 14), "On its targets", "Which are"], rows) if rows else []
    return [shortened(line, WIDTH) for line in table]


def _impact(result: AuditResult) -> list[str]:
    top = f"the top {counted(result.settings.top, 'item')}"
    if len(result.findings) and result.impact_pairs > _MOST_PAIRS_UNASKED:
        return paragraph(f"For what each block changed in {top}, see --table impact.")
    blocks = changed_blocks(result, _MOST_IMPACTS)
    if blocks is None:
        return []
    if not blocks.rows:
        return paragraph(f"Impact: leaving out a block with a finding would not change {top}.")
    if all(row["is_tied"] for row in blocks.rows):
        return paragraph(f"Impact on {top}: {blocks.rows[0]['change']}.")
    lines = [line for row in blocks.rows for line in paragraph(f"Without {row['name']}, {row['change']}.", "  - ")]
    return [f"Impact on {top}, by rate", *lines, *_more(blocks, "impact")]
