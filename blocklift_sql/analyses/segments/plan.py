"""Turns the settings of `segments` into a graph: the audit's staging, with traits for blocks, and then the search."""

import re
from dataclasses import dataclass, replace
from itertools import combinations
from types import SimpleNamespace

from msgspec.structs import asdict
from sqlglot import exp

from blocklift_sql.analyses.audit.plan import plan_audit
from blocklift_sql.analyses.audit.privacy import refuse_voter_ids
from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.analyses.segments.settings import SegmentsSettings
from blocklift_sql.compiler.plan import CHECKS_ORDER, Plan
from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.expressions import parsed
from blocklift_sql.inputs.roles import Placement, Role, as_list

SEARCH = SimpleNamespace(
    bins=10,
    steps=100,
    rounds=3,
    cut_cost=8,  # The gain in fit that a cut must bring: about the most that noise gives the best of a hundred.
    most_traits=20,
    most_values=1_000,
    most_tried=20_000_000,
    most_outcomes=50_000_000,
    most_sums_read=500_000_000,
)


@dataclass(frozen=True)
class Trait:
    name: str
    term: str
    """How a condition writes it."""
    cell: Role
    """Its staged text, in a column called `value`."""
    may_be_number: bool


def plan_segments(engine: Engine, settings: SegmentsSettings, place: Placement) -> Plan:
    if not engine.runs_in_steps:
        raise InputError("segments runs in DuckDB only. Export the tables to Parquet, and leave out database.")
    _check_traits(settings)
    shared = {name: value for name, value in asdict(settings).items() if name in AuditSettings.__struct_fields__}
    audited = AuditSettings(**shared, block=settings.trait)
    audit = plan_audit(engine, audited, place, block_setting="trait", is_compact=False)
    roles = audit.context["roles"]
    refuse_voter_ids(roles.voters_key or roles.voter, [("trait", role) for role in roles.block])
    keywords = engine.workspace.connection.sql("from duckdb_keywords()").filter("keyword_category <> 'unreserved'")
    reserved = {row[0] for row in keywords.fetchall()}
    traits = [_trait(role, reserved) for role in roles.block]
    slots = range(min(settings.max_traits, len(traits)))
    plan = replace(
        audit,
        name="segments",
        tables={"segments": "rank", "checks": CHECKS_ORDER},
        stored=["segments", "checks"],
        sizes=(),
    )
    return plan.using(checks="segments_checks", row_totals="segment_row_totals", blocks="no_blocks").given(
        settings=SimpleNamespace(**asdict(audited) | asdict(settings)),
        is_published=True,  # So that no message quotes a voter's id.
        search=SEARCH,
        rounds=SEARCH.rounds,
        traits=traits,
        slots=slots,
        trait_sets=[chosen for slot in slots for chosen in combinations(range(len(traits)), slot + 1)],
    )


def _check_traits(settings: SegmentsSettings) -> None:
    traits = as_list(settings.trait)
    if not traits:
        raise InputError("Set trait to each column that describes voters, as in --trait region --trait age.")
    if len(traits) > SEARCH.most_traits:
        raise InputError(f"A search takes at most {SEARCH.most_traits} traits. Name fewer.")
    if any(map(settings.is_private, traits)):
        raise InputError("A trait singles out voters by id, which results never show. Audit that as a block instead.")


def _trait(role: Role, reserved: set[str]) -> Trait:
    is_word = re.fullmatch(r"[A-Za-z_]\w*", role.name, re.ASCII) and role.name.lower() not in reserved
    is_plain = is_word and isinstance(parsed(role.name), exp.Column)
    term = f"({role.name})" if not role.is_column else role.name if is_plain else identifier(role.name)
    may_be_number = role.type in ("integer", "float") or (role.is_column and role.type in ("text", "clean"))
    return Trait(role.name, term, replace(role, sql="value", type="clean"), may_be_number)
