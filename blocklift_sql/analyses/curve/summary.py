"""A scored model in words, for a terminal. It reads the result tables and nothing else."""

from blocklift_sql.analyses.curve import uplift_words
from blocklift_sql.analyses.curve.result import CurveResult
from blocklift_sql.output.rows import Row, records
from blocklift_sql.output.text import aligned, check_lines, fixed, paragraph, percent, shortened, shown

_MOST_QUANTILES = 20
_MOST_SLICES = 3


def summarize(result: CurveResult) -> str:
    every = slices(result, _MOST_SLICES)
    sections = []
    for metrics, quantiles in every:
        name = [f"Slice {shortened(metrics['slice'], 70)}"] if "slice" in metrics else []
        opening, *others = (_uplift if result.settings.treatment else _response)(result, metrics, quantiles)
        sections += [name + opening, *others]
    if more := len(result.metrics) - len(every):
        sections.append([f"... and {more:,} more slices: see --table metrics"])
    if result.settings.treatment:
        sections.append(paragraph(uplift_words.caveats(result)))
    sections.append(check_lines(records(result.checks)))
    return "\n\n".join("\n".join(lines) for lines in sections)


def _response(result: CurveResult, metrics: Row, quantiles: list[Row]) -> list[list[str]]:
    opening = headline(metrics, quantiles, result.settings.outcome)
    return [paragraph(opening), _table(quantiles), paragraph(at_threshold(metrics))]


def _uplift(result: CurveResult, metrics: Row, quantiles: list[Row]) -> list[list[str]]:
    opening = paragraph(" ".join(uplift_words.sentences(metrics, quantiles, uplift_words.measure(result))))
    if metrics["uplift"] is None:
        return [opening]
    header, rows = uplift_words.table(metrics, quantiles[:_MOST_QUANTILES])
    marked = [[*cells, "treat" if row.get("target") else ""] for cells, row in zip(rows, quantiles, strict=False)]
    return [opening, _indented([*header, ""], marked, len(quantiles)), paragraph(uplift_words.basis(metrics))]


def slices(result: CurveResult, most: int) -> list[tuple[Row, list[Row]]]:
    """The metrics and the quantiles of each of the first slices."""
    quantiles = records(result.quantiles.limit(most * result.settings.bins))
    return [
        (metrics, [row for row in quantiles if row.get("slice") == metrics.get("slice")])
        for metrics in records(result.metrics.limit(most))
    ]


def headline(metrics: Row, quantiles: list[Row], outcome: str | None) -> str:
    if metrics["roc_auc"] is None:
        return "There is only one class here, so nothing can be ranked."
    top, bins = quantiles[0], len(quantiles)
    positives = f"positives ({outcome})" if outcome else "positives"
    text = (
        f"The top {percent(1 / bins)} of scores holds {percent(top['gain'])} of the {positives}: a lift of "
        f"{top['lift']:.2f} ({top['lift_low']:.2f} to {top['lift_high']:.2f}). "
        f"ROC AUC is {metrics['roc_auc']:.3f}, and average precision {metrics['average_precision']:.3f}."
    )
    if "target" not in top:
        return text
    if not top["target"]:
        return f"{text} At this cost and value, no depth of the list pays."
    last = [row for row in quantiles if row["target"]][-1]
    depth, profit = percent(last["quantile"] / bins), fixed(last["cumulative_profit"])
    return f"{text} Target the top {depth}, down to quantile {last['quantile']}, for a profit of {profit}."


def at_threshold(metrics: Row) -> str:
    threshold, predicted = shown(metrics["threshold"]), metrics["tp"] + metrics["fp"]
    if not predicted:
        return f"No score reaches the threshold of {threshold}. Set a lower one."
    recall = "" if metrics["tpr"] is None else f", and they are {percent(metrics['tpr'])} of all positives"
    return f"Of {predicted:,} scored {threshold} or more, {percent(metrics['ppv'])} are positive{recall}."


def _table(quantiles: list[Row]) -> list[str]:
    priced = "profit" in quantiles[0]
    header = ["Quantile", "Positives", "Rate", "Lift", "Cumulative", "Gain", *(["Profit", ""] if priced else [])]
    rows = [
        [
            row["quantile"],
            fixed(row["positives"], 0 if row["positives"].is_integer() else 1),
            percent(row["rate"]),
            fixed(row["lift"]),
            fixed(row["cumulative_lift"]),
            percent(row["gain"]),
            *([fixed(row["profit"]), "target" if row["target"] else ""] if priced else []),
        ]
        for row in quantiles[:_MOST_QUANTILES]
    ]
    return _indented(header, rows, len(quantiles))


def _indented(header: list[str], rows: list[list[object]], total: int) -> list[str]:
    lines = [f"  {line}" for line in aligned(header, rows)]
    if total > len(rows):
        lines.append(f"  ... and {total - len(rows):,} more: see --table quantiles")
    return lines
