"""A block against the rest, or against the control, figure by figure."""

from blocklift_sql.output.rows import Row
from blocklift_sql.output.text import significant, times


def figures(row: Row, is_amount: bool, within: str) -> dict[str, str]:
    """Each line's name and text, for a row of a lift table."""
    scale, unit, points = (1, "", "") if is_amount else (100, "%", " points")

    def rate(side: str) -> str:
        counts = "over" if is_amount else f"{row[f'{side}selected']:,} of"
        return f"{significant(row[f'{side}rate'] * scale)}{unit} ({counts} {row[f'{side}exposed']:,})"

    def gap(name: str) -> str:
        return ("-" if row[name] < 0 else "+") + significant(abs(row[name]) * scale)

    def ratio(name: str) -> str:
        return "no limit" if row[name] is None else times(row[name])

    lines = {
        ("mean" if is_amount else "rate") + (", unmatched" if within else ""): f"{rate('')} against {rate('rest_')}"
    }
    if row["rate_ratio"] is not None:
        lines["ratio"] = f"{ratio('rate_ratio')} ({ratio('rate_ratio_low')} to {ratio('rate_ratio_high')})"
    lines["difference"] = f"{gap('difference')}{points} ({gap('difference_low')} to {gap('difference_high')})"
    return lines | {"in all": f"{row['extra']:+z,.0f}"}
