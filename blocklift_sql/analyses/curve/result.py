"""What `curve` returns."""

from blocklift_sql.analyses.curve.settings import CurveSettings
from blocklift_sql.analyses.result import Result, Table


class CurveResult(Result):
    settings: CurveSettings
    quantiles = Table("One row per quantile, the highest scores first.")
    curve = Table("One row per distinct score: the lift, gain, precision-recall and ROC points.")
    metrics = Table("One row: the confusion matrix at the threshold and its measures, and those over all thresholds.")
