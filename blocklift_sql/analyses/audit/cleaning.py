"""Finds the cleaning that these votes don't need on every row: labels are made of distinct values, and ids are tidy."""

from dataclasses import replace
from types import SimpleNamespace

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.inputs.roles import Role


def without_needless_cleaning(engine: Engine, plan: Plan) -> Plan:
    plan = _with_raw_cells(plan) if plan.context["coded"] else plan
    context, voter = plan.context, plan.context["roles"].voter
    texts = _cleaned_by_row(plan)
    is_listed = voter in texts and context["coded"] and context["forms"].voter == "text" and _is_keyed_by_id(plan)
    others = texts - {voter} if is_listed else texts
    plan = _as_tidy(plan, others - _untidy(engine, plan, others))
    if not is_listed:
        return plan
    # The voters must be listed anyway, so that is done on trust, and again only if an id proves untidy.
    before, trial = set(engine.fetched), _as_tidy(plan, {voter})
    if not _untidy(engine, trial, {voter}, is_listed=True):
        return trial
    engine.fetched &= before
    return plan


def without_cleaning_of_labels(engine: Engine, plan: Plan) -> Plan:
    """The same in a database, where only labels are few enough to look at, and text may have any type or collation."""
    ids = {plan.context["roles"].voter, plan.context["roles"].item}
    labels = {role for role in _cells_on_votes(plan).values() if role.type == "text"} - ids
    exact = {role: replace(role, sql=engine.exact_text(role.sql), native_type="VARCHAR") for role in labels}
    plan = _with_raw_cells(_with_roles(plan, exact))
    others = _cleaned_by_row(plan) - ids
    return _as_tidy(plan, others - _untidy(engine, plan, others))


def with_ids_as_written(plan: Plan) -> Plan:
    """For a glance at the labels, to which the spelling of an id makes no difference."""
    roles = plan.context["roles"]
    return _as_tidy(plan, (_cleaned_by_row(plan) & {roles.voter, roles.item}) - {*roles.block, roles.slice_by})


def _cleaned_by_row(plan: Plan) -> set[Role]:
    roles = (role for cell, role in _cells_on_votes(plan).items() if cell not in plan.context["raw_cells"])
    return {role for role in roles if role.type in ("text", "clean") and role.native_type == "VARCHAR"}


def _untidy(engine: Engine, plan: Plan, roles: set[Role], is_listed: bool = False) -> set[Role]:
    if not roles:
        return set()
    ordered = sorted(roles, key=lambda role: role.sql)
    found = engine.table(plan.given(text_roles=ordered, is_listed=is_listed), "untidy_columns").fetchall()
    engine.fetched.remove("untidy_columns")
    return {ordered[at] for (at,) in found}


def _as_tidy(plan: Plan, roles: set[Role]) -> Plan:
    return _with_roles(plan, {role: replace(role, type="clean", is_tidy=True) for role in roles})


def _with_roles(plan: Plan, new: dict[Role, Role]) -> Plan:
    roles = {
        name: [new.get(role, role) for role in found] if isinstance(found, list) else new.get(found, found)
        for name, found in vars(plan.context["roles"]).items()
    }
    return plan.given(roles=SimpleNamespace(**roles))


def _is_keyed_by_id(plan: Plan) -> bool:
    """Whether a voter's key is its id alone."""
    context = plan.context
    has_slice = context["roles"].slice_by and not (context["sources"].voters or context["voters_keep_their_blocks"])
    return not (has_slice or context["settings"].paired or context["settings"].independent_rows)


def _with_raw_cells(plan: Plan) -> Plan:
    """Labels are made once for each distinct value, except where a key or an order is made of them."""
    context = plan.context
    settings, roles = context["settings"], context["roles"]
    cells = _cells_on_votes(plan)
    in_keys = {"voter", "item", *(cell for cell in cells if cells[cell] == roles.item)}
    if not context["coded"]:
        in_keys |= {"slice", "stratum", *context["item_key_cells"]}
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
