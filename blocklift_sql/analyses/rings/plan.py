"""Turns the settings of `rings` into a graph of models: the audit's staging, row checks and impact, and the search."""

from dataclasses import replace
from types import SimpleNamespace

from blocklift_sql.analyses.audit.plan import plan_audit
from blocklift_sql.analyses.rings.settings import RingsSettings
from blocklift_sql.compiler.plan import CHECKS_ORDER, Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.roles import Placement

LIMITS = {"searched_rows": 100_000_000, "electorates": 200}
MOST_PASSES, MOST_SEEDS = 16, 100
# The audit's mends that name settings which rings lacks.
_AUDIT_ONLY = (
    ", or independent_rows if each row is a different person",
    " amount to a number such as spend,",
)


def by_ring(column: str) -> str:
    """An order in which ring_2 comes before ring_10."""
    return f"length({column}), {column}"


def plan_rings(engine: Engine, settings: RingsSettings, place: Placement) -> Plan:
    if not engine.runs_in_steps:
        raise InputError(
            "rings runs only in DuckDB, so database can't be a warehouse. Export the votes to Parquet or a DuckDB "
            "file, and search that."
        )
    audit = _audit_of_same_votes(engine, settings, place)
    if not audit.context["roles"].item:
        raise InputError("The votes have no column 'item_id'. Set item to the column that says what was voted on.")
    plan = replace(
        audit,
        name="rings",
        tables={"rings": by_ring("ring"), "impact": f"{by_ring('block')}, item_rank, item", "checks": CHECKS_ORDER},
        stored=[],
        personal=[*audit.personal, "numbered_voters", "members"],
    )
    limits = SimpleNamespace(**vars(audit.context["limits"]), **LIMITS)
    return plan.given(seed=settings.seed, passes=MOST_PASSES, seeds_per_half=MOST_SEEDS, limits=limits).using(
        votes="listed_votes" if settings.selections_only else "votes",
        row_totals="ring_row_totals",
        impact_totals="ring_impact_totals",
        impact_size="ring_impact_size",
        members="ring_members",
        checks="ring_checks",
    )


def _audit_of_same_votes(engine: Engine, settings: RingsSettings, place: Placement) -> Plan:
    try:
        return plan_audit(engine, settings.as_audit(), place, is_compact=False)
    except InputError as error:
        message = str(error)
        for mend in _AUDIT_ONLY:
            message = message.replace(mend, "")
        raise InputError(message) from error
