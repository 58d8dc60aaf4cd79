"""Finds the cleaning and the compound keys that these votes don't need, so that no pass pays for them on every row."""

from dataclasses import replace
from types import SimpleNamespace

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.inputs.roles import Role
from blocklift_sql.output.rows import records


def _without_needless_cleaning(engine: Engine, plan: Plan) -> Plan:
    context = plan.context
    cleaned_by_row = (role for cell, role in _cells_on_votes(plan).items() if cell not in context["raw_cells"])
    texts = {role for role in cleaned_by_row if role.type in ("text", "clean") and role.native_type == "VARCHAR"}
    voter = context["roles"].voter
    is_listed = voter in texts and context["coded"] and context["forms"].voter == "text" and _is_keyed_by_id(plan)
    others = sorted(texts - {voter} if is_listed else texts, key=lambda role: role.sql)
    plan = _as_tidy(plan, set(others) - _untidy(engine, plan, others, is_listed=False))
    if not is_listed:
        return plan
    # The voters must be listed anyway, so that is done on trust, and again only if an id proves untidy.
    before, trial = set(engine.fetched), _as_tidy(plan, {voter})
    if not _untidy(engine, trial, [voter], is_listed=True):
        return trial
    engine.fetched &= before
    return plan


def _untidy(engine: Engine, plan: Plan, roles: list[Role], is_listed: bool) -> set[Role]:
    if not roles:
        return set()
    found = engine.table(plan.given(text_roles=roles, is_listed=is_listed), "untidy_columns").fetchall()
    engine.fetched.remove("untidy_columns")
    return {roles[at] for (at,) in found}


def with_ids_as_written(plan: Plan) -> Plan:
    """For a glance at the labels, to which the spelling of an id makes no difference."""
    roles = plan.context["roles"]
    ids = {role for role in (roles.voter, roles.item) if role and (role.type, role.native_type) == ("text", "VARCHAR")}
    return _as_tidy(plan, ids - {*roles.block, roles.slice_by})


def _as_tidy(plan: Plan, roles: set[Role]) -> Plan:
    return _with_roles(plan, {role: replace(role, type="clean", is_tidy=True) for role in roles})


def _is_keyed_by_id(plan: Plan) -> bool:
    """Whether a voter's key is its id alone."""
    context = plan.context
    has_slice = context["roles"].slice_by and not (context["sources"].voters or context["voters_keep_their_blocks"])
    return not (has_slice or context["settings"].paired or context["settings"].independent_rows)


def with_plain_labels(engine: Engine, plan: Plan) -> Plan:
    """The same in a database, where only labels are few enough to look at, and text may have any type or collation."""
    roles = plan.context["roles"]
    labels = {role for role in _cells_on_votes(plan).values() if role.type == "text"} - {roles.voter, roles.item}
    plan = _with_roles(
        plan, {role: replace(role, sql=engine.exact_text(role.sql), native_type="VARCHAR") for role in labels}
    )
    plan = _with_raw_cells(plan.given(in_one_statement=True))
    cells = _cells_on_votes(plan)
    others = {cells[cell] for cell in cells.keys() - plan.context["raw_cells"].keys()} - {roles.voter, roles.item}
    listed = sorted((role for role in others if role.type == "text"), key=lambda role: role.sql)
    return _as_tidy(plan, set(listed) - _untidy(engine, plan, listed, is_listed=False))


def _with_roles(plan: Plan, tidy: dict[Role, Role]) -> Plan:
    roles = {
        name: [tidy.get(role, role) for role in found] if isinstance(found, list) else tidy.get(found, found)
        for name, found in vars(plan.context["roles"]).items()
    }
    return plan.given(roles=SimpleNamespace(**roles))


def with_plain_keys(engine: Engine, plan: Plan) -> Plan:
    """Lists the voters and items. An id is key enough where it has one description, and that is tried first."""
    settings, roles, sources = (plan.context[name] for name in ("settings", "roles", "sources"))
    simpler: dict[str, object] = {}
    # A placebo's shuffles follow the keys, and must be the same on every engine.
    if plan.context["item_key_cells"] and roles.item and not (settings.placebo and settings.independent_rows):
        simpler["item_key_cells"] = []
    if roles.slice_by and not (sources.voters or settings.placebo or settings.paired or settings.independent_rows):
        simpler["voters_keep_their_blocks"] = True
    while True:
        before = set(engine.fetched)
        trial = _without_needless_cleaning(engine, _with_raw_cells(plan.given(**simpler)))
        if trial.context["coded"]:
            [tally] = records(engine.table(trial, "voter_tally"))
            trial = trial.given(every_row_is_used=tally["votes"] == tally["rows_read"])
            trial = trial if sources.voters else trial.given(voters_repeat=tally["voters_repeat"])
        if "voters_keep_their_blocks" in simpler and _voters_repeat(engine, trial):
            del simpler["voters_keep_their_blocks"]
        elif "item_key_cells" in simpler and repeats(engine, trial, "item_rows", "item"):
            del simpler["item_key_cells"]
        else:
            return trial
        engine.fetched &= before


def _voters_repeat(engine: Engine, plan: Plan) -> bool:
    return plan.context["voters_repeat"] and repeats(engine, plan, "voter_rows", "voter")


def repeats(engine: Engine, plan: Plan, model: str, key: str) -> bool:
    [(is_repeated,)] = engine.table(plan, model).aggregate(f"count(*) > count(distinct {key})").fetchall()
    return bool(is_repeated)


def _with_raw_cells(plan: Plan) -> Plan:
    """Labels are made once for each distinct value, except where a key or an order is made of them."""
    context = plan.context
    settings, roles = context["settings"], context["roles"]
    if not (context["coded"] or context["in_one_statement"]):
        return plan
    cells = _cells_on_votes(plan)
    in_keys = {"voter", "item", *context["item_key_cells"], *(cell for cell in cells if cells[cell] == roles.item)}
    if not context["coded"]:
        in_keys |= {"slice", "stratum"}
    if settings.paired:
        in_keys |= {"slice", "stratum", *context["block_cells"]}
    if settings.independent_rows and len(roles.block) > 1:
        in_keys |= set(context["block_cells"])
    if roles.latest:
        in_keys |= {"stratum", "cluster_label", *context["attribute_cells"]}
    is_in_voter_key = not (_is_keyed_by_id(plan) or settings.independent_rows)
    if is_in_voter_key or (roles.latest and roles.slice_by and not _has_one_spelling(roles.slice_by)):
        in_keys.add("slice")
    raw = {cell: replace(role, sql=cell) for cell, role in cells.items() if cell not in in_keys and _is_simple(role)}
    return plan.given(raw_cells=raw)


def _has_one_spelling(role: Role) -> bool:
    """Whether no two values get the same label."""
    return role.type in ("integer", "boolean") or (role.type == "temporal" and not role.is_zoned)


def _is_simple(role: Role) -> bool:
    """Whether equal values get the same label, and are quick to compare."""
    return role.type not in ("list", "text") or role.native_type.startswith(("VARCHAR", "ENUM", "UUID"))


def _cells_on_votes(plan: Plan) -> dict[str, Role]:
    """Each id and label that is read from the votes, by its name in vote_rows."""
    context = plan.context
    roles, sources = context["roles"], context["sources"]
    cells = {"voter": roles.voter, "slice": roles.slice_by, "stratum": roles.strata}
    if not context["lists_items"]:
        cells["item"] = roles.item
    if not sources.voters:
        cells |= zip(context["block_cells"], roles.block, strict=True)
    if not sources.items:
        cells |= [*zip(context["attribute_cells"], roles.attribute, strict=True), ("cluster_label", roles.cluster)]
    return {cell: role for cell, role in cells.items() if role}
