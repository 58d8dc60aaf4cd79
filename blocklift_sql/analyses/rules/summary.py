"""Rules in words, for a terminal. It reads the result tables and nothing else."""

import duckdb

from blocklift_sql.analyses.rules.result import RulesResult, unsorted_rules
from blocklift_sql.analyses.rules.settings import RulesSettings
from blocklift_sql.errors import listing
from blocklift_sql.inputs.roles import as_list
from blocklift_sql.output.rows import Row, records
from blocklift_sql.output.text import check_lines, counted, paragraph, percent

_MOST_RULES = 10
_BEYOND_CHANCE = "lift > 1 and not could_be_chance"


def summarize(result: RulesResult) -> str:
    shown = records(strongest(result).limit(_MOST_RULES))
    lines = ["Strongest rules that aren't redundant, by the lower limit of lift"] if shown else []
    for row in shown:
        lines += paragraph(rule_name(row, result.settings), "  - ")
        figures = (
            f"lift {row['lift']:.2f} ({row['lift_low']:.2f} to {row['lift_high']:.2f}), "
            f"confidence {percent(row['confidence'])}, count {row['count']:,}"
        )
        lines += paragraph(figures + ("; could be chance" if row["could_be_chance"] else ""), "    ")
    if more := len(unsorted_rules(result)) - len(shown):
        lines.append(f"  ... and {more:,} more: see --table rules")
    sections = [paragraph(headline(result)), lines, check_lines(records(result.checks))]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def strongest(result: RulesResult) -> duckdb.DuckDBPyRelation:
    """The rules that aren't redundant. Lift alone would put flukes of a few baskets first."""
    rules = unsorted_rules(result).filter("not redundant").project(f"*, {_BEYOND_CHANCE} as is_beyond_chance")
    return rules.order(f"is_beyond_chance desc, lift_low desc, {result.plan.tables['rules']}")


def headline(result: RulesResult) -> str:
    settings, total = result.settings, len(unsorted_rules(result))
    floors = f"support of {percent(settings.min_support)}"
    if settings.min_confidence:
        floors += f" and confidence of {percent(settings.min_confidence)}"
    aim = f" for {listing(settings.target_items, 5)}" if settings.target_items else ""
    if not total:
        other_mend = "" if settings.consequent else ", or check that baskets hold more than one item"
        return f"No rule{aim} has {floors} or more. Lower that{other_mend}."
    strong = len(unsorted_rules(result).filter(f"not redundant and {_BEYOND_CHANCE}"))
    verdict = f"{strong:,} show" if strong > 1 else "one shows" if strong else "none shows"
    return (
        f"{counted(total, 'rule')}{aim} with {floors} or more. "
        f"Of those that aren't redundant, {verdict} items going together beyond chance."
    )


def rule_name(row: Row, settings: RulesSettings) -> str:
    """With categorical columns, each side is shown with its column's name."""
    columns = as_list(settings.antecedent)
    left = f"{columns[0]}=" if len(columns) == 1 else ""
    right = f"{settings.consequent}=" if columns else ""
    name = f"{' + '.join(left + item for item in row['antecedent'])} -> {right}{row['consequent']}"
    return f"{row['slice']}: {name}" if "slice" in row else name
