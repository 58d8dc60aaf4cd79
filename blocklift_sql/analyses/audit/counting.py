"""Counts the votes. Where the engine runs in steps, the plan is chosen from the data; each gives the same counts."""

from blocklift_sql.analyses.audit.cleaning import with_ids_as_written, without_cleaning_of_labels
from blocklift_sql.analyses.audit.coding import group_in_arrays, with_coded_totals
from blocklift_sql.analyses.audit.faults import raise_for_errors
from blocklift_sql.analyses.audit.plain_keys import with_plain_keys
from blocklift_sql.analyses.audit.voter_sums import packed_after_a_look, with_best_voter_sums
from blocklift_sql.analyses.totals import without_needless_guard
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.output.rows import records


def count_votes(engine: Engine, plan: Plan) -> Plan:
    if not engine.runs_in_steps:
        with engine.snapshot() as is_steady:
            raise_for_errors(engine, _after_a_first_look(engine, plan) if is_steady else plan, "input_checks")
        # Views are made of this plan, and must suit tomorrow's data too.
        return plan
    plan = without_needless_guard(engine, plan)
    # The models name the larger side of a join first. DuckDB would take a frame for the smaller, and hash it whole.
    with engine.workspace.joining_as_written():
        plan = _counted_in_steps(engine, plan)
        return plan.given(has_echoes=len(engine.table(plan, "drivers_1").filter("label_number <> driver")) > 0)


def _counted_in_steps(engine: Engine, plan: Plan) -> Plan:
    settings = plan.context["settings"]
    # A placebo among independent rows follows the items' own ids.
    is_coded = not settings.selections_only and not (settings.independent_rows and settings.placebo)
    group_in_arrays(engine)
    raise_for_errors(engine, with_ids_as_written(plan), "early_checks")
    plan = with_plain_keys(engine, plan.given(coded=("item",) * is_coded))
    raise_for_errors(engine, plan, "block_checks")
    if is_coded:
        plan = with_coded_totals(engine, plan)
    raise_for_errors(engine, plan, "input_checks")
    plan = plan.given(is_checked=True)
    if settings.selections_only:
        plan = packed_after_a_look(plan, records(engine.table(plan, "first_look"))[0])
    elif not settings.independent_rows:
        plan = with_best_voter_sums(engine, plan)
    engine.fetch(plan, ["voter_sums"])
    return plan


def _after_a_first_look(engine: Engine, plan: Plan) -> Plan:
    """Where no step can be kept, a few figures about the votes choose the plan of the statement that counts them."""
    settings, roles = plan.context["settings"], plan.context["roles"]
    # Looking would sort all the votes once more, or there are no voters to sum.
    if roles.latest or settings.selections_only or settings.independent_rows:
        return plan
    plan = plan.given(in_one_statement=True)
    has_labelled_items = roles.item and plan.context["item_key_cells"]
    trial = without_cleaning_of_labels(engine, plan.given(item_key_cells=[]) if has_labelled_items else plan)
    [look] = records(engine.table(trial, "first_look"))
    if has_labelled_items and look["items_repeat"]:
        trial = without_cleaning_of_labels(engine, plan)
    return packed_after_a_look(trial, look)
