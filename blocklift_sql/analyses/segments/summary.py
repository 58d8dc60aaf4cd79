"""Segments in words, for a terminal. It reads the result tables and nothing else."""

from blocklift_sql.analyses.segments.result import SegmentsResult
from blocklift_sql.output.rows import records
from blocklift_sql.output.text import check_lines, counted, paragraph
from blocklift_sql.tiers import Tier

_MOST_SEGMENTS = 8
ADVICE = (
    "A segment is an association, not a cause, and the best of a search looks stronger than it is. "
    "To look closer, give its condition to an audit as the block."
)


def summarize(result: SegmentsResult) -> str:
    found, words = records(result.segments), result.plan.context["words"]
    sections = [paragraph(headline(result))]
    for row in found[:_MOST_SEGMENTS]:
        heading = f"{row['verdict'].replace('_', ' ').capitalize()}: {row['voters']:,} {words.voters}"
        heading += ", with a gap that is beyond chance but small" if row["verdict"] == Tier.INCONCLUSIVE else ""
        sections.append([*paragraph(heading), *paragraph(row["sentence"], "  ")])
    if more := found[_MOST_SEGMENTS:]:
        sections.append([f"... and {len(more):,} more: see --table segments"])
    sections += [paragraph(ADVICE)] if found else []
    return "\n\n".join("\n".join(lines) for lines in [*sections, check_lines(records(result.checks))])


def headline(result: SegmentsResult) -> str:
    if len(result.checks.filter("name = 'too_little_data'")):
        return "There is too little data to search for segments."
    total = len(result.segments)
    subject = counted(total, "segment") if total else "No segment"
    return f"{subject} stand{'s' * (total < 2)} out beyond chance, allowing for the whole search."
