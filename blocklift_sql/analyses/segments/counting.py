"""Runs the search, refusing bad traits before any vote is counted, and stopping at the first round with no winner."""

from blocklift_sql.analyses.audit.faults import raise_for_errors
from blocklift_sql.analyses.segments.plan import SEARCH
from blocklift_sql.analyses.totals import without_needless_guard
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine


def search(engine: Engine, plan: Plan) -> Plan:
    plan = without_needless_guard(engine, plan)
    raise_for_errors(engine, plan, "trait_checks")
    raise_for_errors(engine, plan, "search_checks")
    rounds = 1
    while len(engine.table(plan, f"winners_{rounds}")) and rounds < SEARCH.rounds:
        rounds += 1
    return plan.given(rounds=rounds)
