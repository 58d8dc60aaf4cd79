"""Counts the votes by the plan that suits them. Every plan replaces whole models, and gives the same counts."""

import math
from dataclasses import replace
from typing import Any

from blocklift_sql.analyses.audit.plan import Audit
from blocklift_sql.analyses.audit.tuned.alike import with_alike_voters_merged
from blocklift_sql.analyses.audit.tuned.cells import with_ids_as_written, without_cleaning_of_labels
from blocklift_sql.analyses.audit.tuned.codes import (
    LONGEST_ARRAY,
    group_in_arrays,
    with_coded_items,
    with_coded_totals,
    with_plain_keys,
)
from blocklift_sql.analyses.audit.tuned.context import Tuned
from blocklift_sql.analyses.audit.tuned.voter_sums import packed_after_a_look, with_best_voter_sums
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.engines.base import SMALL
from blocklift_sql.errors import listing, suggestion
from blocklift_sql.output.rows import Row, records
from blocklift_sql.totals import without_needless_guard
from blocklift_sql.votes.checks import raise_for_errors

_MOST_SLOTS = 8


def count_votes(engine: Engine, plan: Plan[Audit]) -> Plan:
    tunable: Plan[Any] = plan
    return engine.in_steps(replace(tunable, context=Tuned(**vars(plan.context))), _in_steps, otherwise=_at_once)


def _in_steps(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    plan = without_needless_guard(engine, plan)
    # The models name the larger side of a join first. DuckDB would take a frame for the smaller, and hash it whole.
    with engine.workspace.joining_as_written():
        if is_small(engine, plan):
            engine.workspace.connection.execute("set threads = 1")  # So few rows are never shared among threads.
            plan = _checked_plainly(engine, plan)
        elif merged := with_alike_voters_merged(engine, plan):
            plan = _checked_plainly(engine, merged)
        else:
            plan = _with_voter_sums(engine, _with_checked_totals(engine, plan))
        if not _is_shuffled(plan):
            plan = plan.using(item_totals="item_totals_checked")
        engine.fetch(plan, ["voter_sums"])
        _count_parts(engine, plan)
        has_echoes = len(engine.table(plan, "drivers_1").filter("label_number <> driver"))
        return plan if has_echoes else plan.using(echoes="no_echoes")


def is_small(engine: Engine, plan: Plan[Tuned]) -> bool:
    """Whether choosing a plan would cost more than it saves."""
    votes = plan.context
    copies = votes.grouping_count * (len(votes.wide.cells) if votes.wide else 1)
    return engine.rows_behind(plan, "voter_sums") * copies <= SMALL and not _is_shuffled(plan)


def _checked_plainly(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    engine.fetch(plan, ["votes"])  # The user's expressions are then planned once.
    for checks in ("block_checks", "input_checks"):
        _raise_for_errors(engine, plan, checks)
    return plan


def _is_shuffled(plan: Plan[Tuned]) -> bool:
    """A placebo among independent rows follows the items' own ids."""
    return bool(plan.context.independent_rows and plan.context.settings.placebo)


def _with_checked_totals(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    has_codes = not (plan.context.selections_only or _is_shuffled(plan))
    if plan.context.wide:
        engine.fetch(plan, ["votes_source"])  # Turning columns into rows costs more than any pass over them.
    group_in_arrays(engine)
    _raise_for_errors(engine, with_ids_as_written(plan), "early_checks")
    plan = with_plain_keys(engine, with_coded_items(plan) if has_codes else plan)
    _raise_for_errors(engine, plan, "block_checks")
    if plan.context.coded:
        plan = with_coded_totals(engine, plan)
        _raise_for_errors(engine, plan, "steady_checks")
    _raise_for_errors(engine, plan, "input_checks")
    return plan


def _with_voter_sums(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    if plan.context.selections_only:
        return packed_after_a_look(plan, records(engine.table(plan, "first_look"))[0])
    return plan if plan.context.independent_rows else with_best_voter_sums(engine, plan)


def _count_parts(engine: Engine, plan: Plan[Tuned]) -> None:
    """The last steps that read the votes."""
    votes = plan.context
    if votes.roles.period and not votes.coded:
        engine.fetch(plan, ["period_totals"])
    elif votes.roles.period:
        group_in_arrays(engine, LONGEST_ARRAY - 1)
        [tally] = records(engine.table(plan, "label_tally"))
        engine.fetch(plan.given(label_slots=min(math.ceil(tally["labels_per_item"]), _MOST_SLOTS)), ["period_totals"])
        group_in_arrays(engine)
    if not votes.independent_rows:
        engine.fetch(plan, ["period_products"] if votes.roles.period else [])
        engine.fetch(plan, ["slice_recurrence"] if votes.roles.slice_by and not votes.slices_apart else [])


def _at_once(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    with engine.snapshot() as is_steady:
        _raise_for_errors(engine, _after_a_first_look(engine, plan) if is_steady else plan, "input_checks")
    # Views are made of this plan, and must suit tomorrow's data too.
    return plan


def _after_a_first_look(engine: Engine, plan: Plan[Tuned]) -> Plan[Tuned]:
    """Where no step can be kept, a few figures about the votes choose the plan of the statement that counts them."""
    votes = plan.context
    # Looking would sort all the votes once more, or there are no voters to sum.
    if votes.roles.latest or votes.selections_only or votes.independent_rows:
        return plan
    plan = plan.given(in_one_statement=True)
    has_labelled_items = votes.roles.item and votes.item_key[1:]
    trial = without_cleaning_of_labels(engine, plan.given(item_key=("item_id",)) if has_labelled_items else plan)
    [look] = records(engine.table(trial, "first_look"))
    if has_labelled_items and look["items_repeat"]:
        trial = without_cleaning_of_labels(engine, plan)
    return packed_after_a_look(trial, look)


def _raise_for_errors(engine: Engine, plan: Plan[Tuned], checks: str) -> None:
    raise_for_errors(engine, plan, checks, _nearest_name)


def _nearest_name(engine: Engine, plan: Plan, error: Row) -> str:
    if error["name"] != "unknown_name":
        return ""
    _, kind, name = engine.table(plan, "unknown_names").order("setting, kind, name").limit(1).fetchall()[0]
    known = engine.table(plan, "known_names").order("name").fetchall()
    names = [known_name for known_kind, known_name in known if known_kind == kind]
    return f"{suggestion(name, names)} The {kind}s are {listing(names) or 'none'}."
