"""Runs the search, once the input is known to be sound and not too large."""

from blocklift_sql.analyses.audit.faults import raise_for_errors
from blocklift_sql.analyses.rings.plan import MOST_PASSES
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine

# Each pass reads every selection, so a large log gets fewer.
_FEWEST_PASSES, _SELECTIONS_OVER_ALL_PASSES = 4, 32_000_000


def search(engine: Engine, plan: Plan) -> Plan:
    raise_for_errors(engine, plan, "search_limits")
    raise_for_errors(engine, plan, "ring_input_checks")
    [(selections,)] = engine.table(plan, "search_sizes").sum("selections").fetchall()
    plan = plan.given(passes=min(MOST_PASSES, max(_FEWEST_PASSES, _SELECTIONS_OVER_ALL_PASSES // (selections or 1))))
    engine.fetch(plan, ["rings"])
    return plan
