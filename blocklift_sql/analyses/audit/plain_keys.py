"""Lists the voters and items, and finds the compound keys that these votes don't need."""

from blocklift_sql.analyses.audit.cleaning import without_needless_cleaning
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.output.rows import records

_MOST_BITS = 100_000_000


def with_plain_keys(engine: Engine, plan: Plan) -> Plan:
    """An id is key enough where it has one description. That is tried first, since the trial is work needed anyway."""
    settings, roles, sources = (plan.context[name] for name in ("settings", "roles", "sources"))
    is_coded, key_cells = bool(plan.context["coded"]), plan.context["item_key_cells"]
    simpler: dict[str, object] = {}
    # A placebo's shuffles follow the keys, and must be the same on every engine.
    if key_cells and roles.item and not (settings.placebo and settings.independent_rows):
        simpler["item_key_cells"] = []
    if roles.slice_by and not (sources.voters or settings.placebo or settings.paired or settings.independent_rows):
        simpler["voters_keep_their_blocks"] = True
    while True:
        before, trial = set(engine.fetched), without_needless_cleaning(engine, plan.given(**simpler))
        trial = _with_listed_voters(engine, trial) if is_coded else trial
        may_change_blocks = "voters_keep_their_blocks" in simpler and trial.context["voters_repeat"]
        if may_change_blocks and repeats(engine, trial, "voter_rows", "voter"):
            del simpler["voters_keep_their_blocks"]
        elif "item_key_cells" not in simpler or not repeats(engine, trial, "item_rows", "item"):
            return trial
        elif is_coded:  # Coded votes are matched by their cells, so no other step has used the key.
            engine.fetched.remove("item_rows")
            return trial.given(item_key_cells=key_cells)
        else:
            del simpler["item_key_cells"]
        engine.fetched &= before


def _with_listed_voters(engine: Engine, plan: Plan) -> Plan:
    plan = plan.given(merges_repeats=False)
    [tally] = records(engine.table(plan, "voter_tally"))
    plan = plan.given(every_row_is_used=tally["votes"] == tally["rows_read"])
    if plan.context["sources"].voters:
        return plan
    if plan.context["settings"].independent_rows:  # A key is then its own description.
        return plan.given(voters_repeat=False)
    first, last = tally["first_voter"], tally["last_voter"]
    is_close = type(first) is int and 0 <= first <= last < _MOST_BITS
    [(voters,)] = engine.table(plan.given(id_range=is_close and (first, last)), "different_voters").fetchall()
    if voters < tally["voters"]:
        engine.fetched.remove("voter_tally")
        engine.fetch(plan.given(merges_repeats=True), ["voter_tally"])
    return plan.given(voters_repeat=voters < tally["voters"])


def repeats(engine: Engine, plan: Plan, model: str, key: str) -> bool:
    [(is_repeated,)] = engine.table(plan, model).aggregate(f"count(*) > count(distinct {key})").fetchall()
    return bool(is_repeated)
