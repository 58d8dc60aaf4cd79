"""What slices and periods add to an audit's story: the pooled answer, whether they differ, and when things changed."""

from collections.abc import Iterator
from dataclasses import replace

from blocklift_sql.analyses.audit.presentation import MOST_IN_TERMINAL, MOST_ROWS, Story
from blocklift_sql.compiler.quoting import literal
from blocklift_sql.output.presentation import Chart, Column, Course, OverTime, Presentation, Section, Table
from blocklift_sql.output.rows import Row, first, records
from blocklift_sql.output.text import counted, round_percent, times, with_interval

_MOST_COURSES = 3
_CELL = ("slice", "block_column", "block", "kind", "label")


def across_slices(story: Story, told: Presentation) -> Presentation:
    """Opens with the pooled answer, since the most extreme of many slices is extreme by chance too."""
    table = story.result.across_slices.filter("slices > 1")
    if not story.rows or not len(table):
        return told
    top = story.rows[0]
    # A plain ratio on a label may only reflect the block's level, so only the audit's clearest label can lead.
    label = table.filter(_same(top, "block", "kind", "label"))
    label = label if top["significant"] else label.filter(f"ratio_q_value <= {story.settings.alpha}")
    cells = label if top["kind"] != "block" and len(label) else table.filter("kind = 'block'")
    leaders = records(cells.limit(1 + top["has_two_blocks"]))
    if not leaders:
        return told
    pooled = next((row for row in leaders if row["block"] == top["block"]), leaders[0])
    answer, stop, difference = pooled["sentence"].rpartition(". The slices")
    others = len(table.filter("differs")) - pooled["differs"] * (1 + top["has_two_blocks"])
    has_items = bool(story.roles.item or story.kinds)
    says_more = has_items or pooled["differs"] or (top["significant"] and pooled["block"] != top["block"])
    rest = [
        "That is the plain ratio, whichever items each side saw." * (has_items and not story.settings.judges),
        "Both sides are weighted to the same mix of slices.",
        stop[2:] + difference if stop else "",
        f"The table across_slices has {counted(others, 'other row')} where they differ." * (others > 0),
        *([f"Slice by slice: {told.headline}", told.elaboration] if says_more else [top["caveat"], *story.doubts()]),
    ]
    columns = [
        *story.names(*sorted({row["kind"] for row in leaders} - {"block"}), by_slice=False),
        Column("Mean" if story.roles.amount else "Rate", "rate", story.rate),
        Column("The rest", "rest_rate", story.rate, 2),
        Column("Ratio", lambda row: with_interval(row, "rate_ratio", times)),
        Column("Slices differ", lambda row: None if row["p_value"] is None else "yes" if row["differs"] else "no"),
    ]
    listed = first(cells, MOST_ROWS)
    is_listed = listed.total > 1 + top["has_two_blocks"]
    note = "These are plain ratios, so one block that stands out pushes the others' the opposite way."
    pooled_table = Table("across_slices", listed, columns, MOST_IN_TERMINAL, note=note * (not story.settings.reference))
    section = Section("Pooled over the slices", [pooled_table] * is_listed)
    return replace(
        told,
        headline=f"{answer}." if stop else difference,
        elaboration=" ".join(filter(None, rest)),
        sections=[section, *told.sections],
    )


def over_time(story: Story, told: Presentation) -> Presentation:
    """A change leads the story. With none, the usual answer does."""
    trend, context = story.result.trend, story.result.plan.context
    unit, limits = context.period_unit, context.limits
    periods = records(story.result._model("calendar").order("period_start"))
    changes = first(trend.filter("(alert or changed_at is not null) and not is_mirror"), MOST_ROWS)
    extent = f"{counted(len(periods), unit)} from {periods[0]['period_start']}"
    if changes.rows:
        alerts = len(trend.filter("alert and not is_mirror"))
        latest = f"the last {limits.alert_periods} {unit}s"
        alerting = f"Changes in {latest} that raise an alert: {alerts:,}."
        alerting = alerting if alerts else f"No change in {latest} is clear enough to raise an alert."
        opening = [changes.rows[0]["sentence"], alerting, f"Over all the time: {told.headline}", told.elaboration]
    else:
        opening = [told.headline, told.elaboration, _steady(story, extent, len(periods))]
    columns = [
        *story.names(*sorted({row["kind"] for row in changes.rows} - {"block"})),
        Column(f"From the {unit} of", "changed_at"),
        Column("Ratio before", "ratio_before", times),
        Column("After", "ratio_after", times),
        *[Column("Alert since", "alert_at")] * any(row["alert"] for row in changes.rows),
    ]
    note = f"The ratio is of plain rates, to the rest's in the same {unit}. The date may be out by a few {unit}s."
    if echoes := len(trend.filter("is_mirror")):
        note += f" Left out, as following from these: {counted(echoes, 'row')} of the table trend."
    section = Section("Changes over time", [Table("trend", changes, columns, MOST_IN_TERMINAL, note=note)])
    unfinished = f" The last {unit} is not over yet." * any(period["is_unfinished"] for period in periods)

    def charts() -> Iterator[Chart]:
        rows = changes.rows or records(trend.filter("periods > 1").limit(_MOST_COURSES))
        courses = [_course(story, row) for row in rows[:_MOST_COURSES]]
        level = round_percent(story.settings.confidence_level)
        about = (
            f"Black is the {story.noun}'s lift over everyone. Blue is its ratio to the rest, with {level} intervals. "
            + "Orange marks the change, and the ratio before and after it." * bool(changes.rows)
            + "No change is beyond chance." * (not changes.rows)
        )
        yield from [OverTime("time", f"Lift by {unit}", about + unfinished, courses)] * bool(courses)
        yield from told.charts()

    return replace(
        told,
        headline=opening[0],
        elaboration=" ".join(filter(None, opening[1:])),
        sections=[section, *told.sections],
        counted=f"{told.counted} It covers {extent}.{unfinished}",
        charts=charts,
    )


def _same(row: Row, *keys: str) -> str:
    return " and ".join(f"{key} = {literal(row[key])}" for key in keys if key in row)


def _steady(story: Story, extent: str, periods: int) -> str:
    trend, unit = story.result.trend, str(story.result.plan.context.period_unit)
    if periods < 2:
        return f"All the dates are in one {unit}, so no change can show." + " Try a shorter `every`." * (unit != "day")
    if differing := records(trend.filter("differs").limit(1)):
        return str(differing[0]["sentence"])
    if not len(trend.filter("differs_p_value is not null")):
        return f"No block can be compared with the rest in more than one {unit}, so no change can show."
    dating = " It takes three to date a change." * (periods == 2)
    return f"The {unit}s do not differ beyond chance, and no change shows in the {extent}.{dating}"


def _course(story: Story, cell: Row) -> Course:
    rows = story.result.period_lift.filter(_same(cell, *_CELL))
    names = (f"{column.heading}: {column.cell(cell)}" for column in story.names(*{cell["kind"]} - {"block"}))
    marks = sorted({cell["changed_at"], cell["alert_at"]} - {None})
    levels = (cell["changed_at"], cell["ratio_before"], cell["ratio_after"]) if cell["changed_at"] else None
    return Course(", ".join(names), records(rows.order("period")), marks, levels)
