"""Gives items, slices, strata and voters small integers once, so that every later pass can count into arrays."""

import math

from blocklift_sql.analyses.audit.plain_keys import repeats
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.output.rows import records

# DuckDB joins on an integer through an array, not a hash table, if its values span no more than this.
LONGEST_ARRAY = 1 << 20
# With more items than this, their labels no longer fit the cache.
FEW_ITEMS = 200_000
_MOST_SLOTS = 16
_FEWEST_ARRAY_BITS, _MOST_ARRAY_CELLS = 18, 1 << 22


def group_in_arrays(engine: Engine, groups: int = 0) -> None:
    """Lets DuckDB sum this many groups in an array. Each thread has its own, which can't spill, so they are capped."""
    connection = engine.workspace.connection
    [(threads,)] = connection.execute("select current_setting('threads')").fetchall()
    bits = min(groups.bit_length(), (_MOST_ARRAY_CELLS // threads).bit_length() - 1)
    connection.execute(f"set perfect_ht_threshold = {max(bits, _FEWEST_ARRAY_BITS)}")


def with_coded_totals(engine: Engine, plan: Plan) -> Plan:
    plan = _with_codes(engine, plan).using(row_totals="row_totals_from_codes")
    group_in_arrays(engine, len(engine.table(plan, "item_rows")))
    inputs = plan.lineage(plan["coded_totals"].refs, engine.fetched)
    engine.fetch(plan, [model.name for model in inputs if model.materialized == "table"])
    group_in_arrays(engine, _MOST_ARRAY_CELLS)
    engine.fetch(plan, ["coded_totals"])
    group_in_arrays(engine, len(engine.table(plan, "item_codes")))
    [tally] = records(engine.table(plan, "label_tally"))
    has_slots = tally["items"] > FEW_ITEMS and tally["most_labels"] <= min(3 * tally["labels_per_item"], _MOST_SLOTS)
    return plan.given(label_slots=tally["most_labels"], label_count=tally["labels"]) if has_slots else plan


def is_unlabelled(plan: Plan) -> bool:
    """Whether the list of voters already holds all that is summed over them."""
    roles = plan.context["roles"]
    return _has_blocks_as_written(plan) and not (roles.attribute or roles.cluster or roles.slice_by)


def _has_blocks_as_written(plan: Plan) -> bool:
    """Whether every row of a voter names its one block, in the same way."""
    return not plan.context["voters_repeat"] and not plan.context["several_groupings"]


def _is_slow_to_read(plan: Plan) -> bool:
    """Whether a pass over the votes does more than read numbers from a file, so that one is better than three."""
    context, roles = plan.context, plan.context["roles"]
    figures = filter(None, [roles.selected, roles.amount, roles.count, roles.exposed])
    is_computed = roles.where or any(role.type in ("text", "clean") or not role.is_column for role in figures)
    is_frame = not (context["sources"].votes.files or context["sources"].votes.cleaned)
    return bool(is_computed or is_frame or context["forms"].item != "integer" or context["item_key_cells"])


def _with_codes(engine: Engine, plan: Plan) -> Plan:
    context = plan.context
    [tally] = records(engine.table(plan, "voter_tally"))
    span = tally["last_voter"] - tally["first_voter"] if isinstance(tally["first_voter"], int) else math.inf
    is_one_pass = context["grouping_count"] == 1 and (context["settings"].independent_rows or is_unlabelled(plan))
    needs_codes = {
        "slice": context["roles"].slice_by,
        "stratum": context["is_stratified"],
        "voter": span > max(LONGEST_ARRAY, 2 * tally["voters"]) and not is_one_pass,
    }
    coded = [key for key, is_needed in needs_codes.items() if is_needed]
    is_stored = not is_one_pass and bool(coded or context["several_groupings"] or _is_slow_to_read(plan))
    plan = plan.given(
        coded=("item", *coded),
        stores_coded_votes=is_stored,
        blocks_as_written=_has_blocks_as_written(plan) and not is_stored and (is_one_pass or span > LONGEST_ARRAY),
    )
    # Every voter is listed, so where no two share a hash it names a voter exactly, and is quicker to match than text.
    return plan.given(
        voters_differ_in_hash="voter" in coded and not repeats(engine, plan, "voter_codes", "hash(voter)")
    )
