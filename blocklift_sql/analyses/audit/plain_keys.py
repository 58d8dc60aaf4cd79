"""Finds the cleaning and the compound keys that these votes don't need, so that no pass pays for them on every row."""

from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.inputs.roles import Role


def without_needless_cleaning(engine: Engine, plan: Plan) -> Plan:
    texts = {role for role in _roles_on_votes(plan) if (role.type, role.native_type) == ("text", "VARCHAR")}
    if not texts:
        return plan
    listed = sorted(texts, key=lambda role: role.sql)
    untidy = engine.table(plan.given(text_roles=listed), "untidy_columns").fetchall()
    tidy = {role: replace(role, type="clean", is_tidy=True) for at, role in enumerate(listed) if (at,) not in untidy}
    return _with_roles(plan, tidy)


def without_cleaning_of_labels(engine: Engine, plan: Plan) -> Plan:
    """The same in a database, where only labels are few enough to look at, and text may have any type or collation."""
    roles = plan.context["roles"]
    labels = {role for role in _roles_on_votes(plan) if role.type == "text"} - {roles.voter, roles.item}
    listed = sorted(labels, key=lambda role: role.sql)
    if not listed:
        return plan
    as_bytes = [replace(role, sql=f'(cast({role.sql} as varchar) collate "C")') for role in listed]
    untidy = engine.table(plan.given(text_roles=as_bytes), "untidy_labels").fetchall()
    tidy = {role: replace(as_bytes[at], type="clean", is_tidy=True) for at, role in enumerate(listed)}
    return _with_roles(plan, {role: tidy[role] for at, role in enumerate(listed) if (at,) not in untidy})


def _with_roles(plan: Plan, tidy: dict[Role, Role]) -> Plan:
    roles = {
        name: [tidy.get(role, role) for role in found] if isinstance(found, list) else tidy.get(found, found)
        for name, found in vars(plan.context["roles"]).items()
    }
    return plan.given(roles=SimpleNamespace(**roles))


def with_plain_keys(engine: Engine, plan: Plan) -> Plan:
    """An id is key enough where it has one description. That is tried first, since the trial is work needed anyway."""
    settings, roles, sources = (plan.context[name] for name in ("settings", "roles", "sources"))
    simpler: dict[str, tuple[str, dict[str, object]]] = {}
    # A placebo's shuffles follow the keys, and must be the same on every engine.
    if plan.context["item_key_cells"] and roles.item and not (settings.placebo and settings.independent_rows):
        simpler["item_rows"] = "item", {"item_key_cells": []}
    if roles.slice_by and not (sources.voters or settings.placebo or settings.paired or settings.independent_rows):
        simpler["voter_rows"] = "voter", {"voters_keep_their_blocks": True}
    while True:
        trial = plan.given(**{name: value for _, context in simpler.values() for name, value in context.items()})
        before = set(engine.fetched)
        failed = [model for model, (key, _) in simpler.items() if repeats(engine, trial, model, key)]
        if not failed:
            return trial
        engine.fetched &= before
        simpler = {model: change for model, change in simpler.items() if model not in failed}


def with_raw_parts(plan: Plan) -> Plan:
    """Slices and strata are counted by their own values, where no two of those would get one label."""
    roles, settings = plan.context["roles"], plan.context["settings"]
    if settings.paired or settings.selections_only:
        return plan
    is_in_voter_key = not plan.context["sources"].voters and not settings.independent_rows and settings.placebo
    # With `latest`, a stratum's label breaks ties.
    parts = {"stratum": None if roles.latest else roles.strata, "slice": None if is_in_voter_key else roles.slice_by}
    return plan.given(
        raw_parts={key: replace(role, sql=key) for key, role in parts.items() if role and _is_plain(role)}
    )


def _is_plain(role: Role) -> bool:
    return role.type in ("integer", "boolean") or (role.type == "temporal" and not role.is_zoned)


def repeats(engine: Engine, plan: Plan, model: str, key: str) -> bool:
    [(is_repeated,)] = engine.table(plan, model).aggregate(f"count(*) > count(distinct {key})").fetchall()
    return bool(is_repeated)


def _roles_on_votes(plan: Plan) -> Iterator[Role]:
    roles, sources = plan.context["roles"], plan.context["sources"]
    found = [roles.voter, None if plan.context["lists_items"] else roles.item, roles.slice_by, roles.strata]
    found += [] if sources.voters else roles.block
    found += [] if sources.items else [*roles.attribute, roles.cluster]
    return filter(None, found)
