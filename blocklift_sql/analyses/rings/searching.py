"""Runs the search, once the input is known to be sound and not too large."""

from blocklift_sql.analyses.audit.faults import raise_for_errors
from blocklift_sql.analyses.rings.plan import MOST_PASSES, MOST_SEEDS
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine

# Each pass and each seed costs in proportion to the log, so a large one gets fewer.
_FEWEST_PASSES, _PASSES_HALVE_AT = 4, 4_000_000
_FEWEST_SEEDS, _SEEDS_HALVE_AT = 40, 8_000_000


def search(engine: Engine, plan: Plan) -> Plan:
    raise_for_errors(engine, plan, "search_limits")
    raise_for_errors(engine, plan, "ring_input_checks")
    [(selections,)] = engine.table(plan, "search_sizes").sum("selections").fetchall()
    plan = plan.given(
        passes=_affordable(MOST_PASSES, _FEWEST_PASSES, _PASSES_HALVE_AT, selections),
        seeds_per_half=_affordable(MOST_SEEDS, _FEWEST_SEEDS, _SEEDS_HALVE_AT, selections),
    )
    engine.fetch(plan, ["rings"])
    return plan


def _affordable(most: int, fewest: int, halves_at: int, selections: int) -> int:
    return min(most, max(fewest, most * halves_at // (2 * selections + 1)))
