"""What `segments` returns."""

from blocklift_sql.analyses.result import Result, Table
from blocklift_sql.analyses.segments.settings import SegmentsSettings


class SegmentsResult(Result):
    settings: SegmentsSettings
    segments = Table("One row per segment beyond chance, strongest first.")
