"""Counts the votes. Where the engine runs in steps, the plan is chosen from the data; each gives the same counts."""

import math
from dataclasses import dataclass
from itertools import pairwise

from blocklift_sql.analyses.audit.faults import raise_for_errors
from blocklift_sql.analyses.audit.plain_keys import (
    repeats,
    with_plain_keys,
    with_raw_parts,
    without_cleaning_of_labels,
    without_needless_cleaning,
)
from blocklift_sql.analyses.totals import without_needless_guard
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.output.rows import records

_WORD_BITS = 53
# Packing unpacks every label for every voter, so it loses once labels far outnumber an item's own.
_MOST_WORDS_PER_ITEM_LABEL = 6
# Each label takes five sums, and a database may allow only 1,600 columns.
_MOST_LABELS_IN_A_STATEMENT = 250
# A larger hash table spills to disk or misses the cache. But where rows are scattered, each part scans them all.
BYTES_PER_PART, _MOST_PARTS = 64_000_000, 16


@dataclass(frozen=True)
class Packing:
    """Where each label's count sits: `lanes` lanes of `bits` bits in each of `words` words."""

    labels: int
    bits: int

    @property
    def lanes(self) -> int:
        return _WORD_BITS // self.bits

    @property
    def words(self) -> int:
        return -(-self.labels // self.lanes)

    def pays(self, labels_per_item: float) -> bool:
        return self.bits <= _WORD_BITS and self.words <= _MOST_WORDS_PER_ITEM_LABEL * labels_per_item


def count_votes(engine: Engine, plan: Plan) -> Plan:
    settings = plan.context["settings"]
    if not engine.runs_in_steps:
        with engine.snapshot() as is_steady:
            raise_for_errors(engine, _after_a_first_look(engine, plan) if is_steady else plan, "input_checks")
        # Views are made of this plan, and must suit tomorrow's data too.
        return plan
    plan = without_needless_guard(engine, plan)
    raise_for_errors(engine, plan, "early_checks")
    plan = with_plain_keys(engine, _with_shared_passes(with_raw_parts(without_needless_cleaning(engine, plan))))
    raise_for_errors(engine, plan, "block_checks")
    if not settings.selections_only:
        is_as_written = "item" in plan.context["listed_by"] and not repeats(engine, plan, "voter_rows", "voter")
        plan = plan.using(row_totals="row_totals_as_written" if is_as_written else "row_totals_numbered")
    # An array suits blocks and items. For voters, a hash table of those in use is faster.
    engine.workspace.connection.execute("set perfect_ht_threshold = 21")
    engine.fetch(plan, ["row_totals"])
    engine.workspace.connection.execute("reset perfect_ht_threshold")
    raise_for_errors(engine, plan, "input_checks")
    if not settings.selections_only and not settings.independent_rows:
        plan = _with_best_voter_sums(engine, plan)
    engine.fetch(plan, ["voter_sums"])
    return plan.given(has_echoes=len(engine.table(plan, "drivers_1").filter("label_number <> driver")) > 0)


def _after_a_first_look(engine: Engine, plan: Plan) -> Plan:
    """Where no step can be kept, a few figures about the votes choose the plan of the statement that counts them."""
    settings, roles = plan.context["settings"], plan.context["roles"]
    # Looking would sort all the votes once more, or there are no voters to sum.
    if roles.latest or settings.selections_only or settings.independent_rows:
        return plan
    plan = without_cleaning_of_labels(engine, plan)
    trial = plan.given(item_key_cells=[]) if roles.item else plan
    [look] = records(engine.table(trial, "first_look"))
    plan = plan if look["items_repeat"] else trial
    packing = Packing(labels=look["labels"], bits=max(look["busiest_voter"], 1).bit_length())
    most_labels = min(_MOST_LABELS_IN_A_STATEMENT, look["votes_per_voter"] * look["labels_per_item"])
    if roles.amount or packing.labels > most_labels or not packing.pays(look["labels_per_item"]):
        return plan
    return plan.using(voter_sums="voter_sums_packed").given(packing=packing, in_one_statement=True)


def _with_shared_passes(plan: Plan) -> Plan:
    """Lists the voters and items of a flat table from passes that the counts need anyway."""
    settings = plan.context["settings"]
    if settings.selections_only or plan.context["sources"].voters:
        return plan
    if plan.context["several_groupings"] or settings.paired:
        return plan.given(listed_by={"voter": "votes_by_voter"})
    return plan.given(listed_by={"voter": "votes_by_voter", "item": "votes_by_item"})


def _word_keys(plan: Plan) -> list[str]:
    """On a flat table, labels find an item's words sooner than a text id does."""
    roles = plan.context["roles"]
    labels = [*roles.attribute, *filter(None, [roles.cluster])]
    is_short = all(role.type in ("clean", "integer", "boolean") and role != roles.item for role in labels)
    has_text_key = plan.context["item_key_cells"] or plan.context["forms"].item != "integer"
    if plan.context["sources"].items or not (labels and is_short and has_text_key):
        return ["item"]
    return [*plan.context["attribute_cells"], *["cluster_label"] * bool(roles.cluster)]


def _with_best_voter_sums(engine: Engine, plan: Plan) -> Plan:
    roles = plan.context["roles"]
    if plan.plans["row_totals"] == "row_totals_as_written" and not (roles.attribute or roles.cluster or roles.slice_by):
        return plan.using(voter_sums="voter_sums_unlabelled")
    [tally] = records(engine.table(plan, "row_tally"))
    plan = plan.given(every_row_is_used=tally["used"] == tally["rows_read"])
    [load] = records(engine.table(plan, "workload"))
    # An amount is no whole number, so each label has a word to itself.
    bits = _WORD_BITS if roles.amount else int(load["busiest_voter"]).bit_length()
    packing = Packing(labels=load["last_label"] + 1, bits=bits)
    if packing.pays(load["labels_per_item"]):
        plan = plan.using(voter_sums="voter_sums_packed").given(packing=packing, word_keys=_word_keys(plan))
        size = load["voters"] * (packing.words + 1) * 16
    else:
        size = min(load["voters"] * packing.labels, load["votes"] * load["labels_per_item"]) * 32
    if size <= BYTES_PER_PART:
        return plan
    cuts = engine.table(plan.given(parts=min(math.ceil(size / BYTES_PER_PART), _MOST_PARTS)), "voter_cuts")
    ends = [None, *(voter for (voter,) in cuts.order("voter").fetchall()), None]
    for part, voter_range in enumerate(pairwise(ends)):
        engine.set_aside(plan.given(voter_range=voter_range), "voter_sums", f"voter_sums_{part}")
    return plan.using(voter_sums="voter_sums_from_parts").given(parts=len(ends) - 1)
