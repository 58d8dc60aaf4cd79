"""A block against the rest, or against the control, figure by figure."""

from blocklift_sql.output.rows import Row
from blocklift_sql.output.text import significant, times


def figures(row: Row, is_amount: bool, within: str) -> dict[str, str]:
    """Each line's name and text, for a row of a lift table."""
    scale, unit, points = (1, "", "") if is_amount else (100, "%", " points")

    def counts(side: str) -> str:
        selected = row[f"{side}selected"]
        return f"{f'{selected:,.0f} over' if is_amount else f'{selected:,} of'} {row[f'{side}exposed']:,}"

    def rate(side: str) -> str:
        return f"{significant(row[f'{side}rate'] * scale)}{unit} ({counts(side)})"

    def gap(name: str) -> str:
        return ("-" if row[name] < 0 else "+") + significant(abs(row[name]) * scale)

    def ratio(name: str) -> str:
        return "no limit" if row[name] is None else times(row[name])

    # Raw rates would differ from those that are compared within strata.
    name, shown = ("counts", counts) if within else ("mean" if is_amount else "rate", rate)
    lines = {name: f"{shown('')} against {shown('rest_')}"}
    if row["rate_ratio"] is not None:
        lines["ratio"] = f"{ratio('rate_ratio')} ({ratio('rate_ratio_low')} to {ratio('rate_ratio_high')})"
    lines["difference"] = f"{gap('difference')}{points} ({gap('difference_low')} to {gap('difference_high')})"
    return lines | {"in all": f"{row['extra']:+z,.0f}"}
