"""The table macros of `curve`."""

from blocklift_sql.analyses.curve.settings import CurveSettings
from blocklift_sql.analyses.signature import Signature
from blocklift_sql.compiler.placeholders import placeholder
from blocklift_sql.engines.any_table import Cell, Columns


def _columns(settings: CurveSettings, _: str) -> Columns:
    return {"scores": {"score": Cell("number"), "label": Cell("flag" if settings.positive is None else "label")}}


SIGNATURE = Signature(
    arguments=["scores", "positive", "bins", "threshold", "cost", "value", "confidence_level"],
    columns=_columns,
    checks="score_checks",
    context={"score_type": f"typeof((select score from query_table('{placeholder('scores')}') limit 0))"},
)
