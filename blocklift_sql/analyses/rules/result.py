"""What `rules` returns."""

import duckdb

from blocklift_sql.analyses.result import Result, Table
from blocklift_sql.analyses.rules.settings import RulesSettings


class RulesResult(Result):
    settings: RulesSettings
    rules = Table("One row per rule, the greatest lift first.")


def unsorted_rules(result: RulesResult) -> duckdb.DuckDBPyRelation:
    """For counting or sorting another way: DuckDB would sort `result.rules` first even so."""
    return result._engine.table(result.plan, "rules")
