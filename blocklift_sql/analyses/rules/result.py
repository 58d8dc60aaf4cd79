"""What `rules` returns."""

from blocklift_sql.analyses.result import Result, Table
from blocklift_sql.analyses.rules.settings import RulesSettings


class RulesResult(Result):
    settings: RulesSettings
    rules = Table("One row per rule, the greatest lift first.")
