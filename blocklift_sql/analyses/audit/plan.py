"""Turns an audit's settings into the graph of models that answers it."""

from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from blocklift_sql.analyses.audit.privacy import refuse_voter_ids
from blocklift_sql.analyses.audit.references import named_references
from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.analyses.audit.wanted import bind_sources
from blocklift_sql.analyses.audit.words import choose_words
from blocklift_sql.analyses.totals import Tally, tally_of
from blocklift_sql.compiler.plan import CHECKS_ORDER, Plan
from blocklift_sql.engines import Engine
from blocklift_sql.inputs.binding import Binding
from blocklift_sql.inputs.roles import Placement, Role, refuse_lists, single_roles
from blocklift_sql.inputs.settings import source_names
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.wide import as_listed

LIMITS = SimpleNamespace(
    slices=50_000,
    labels=200_000,
    blocks=20_000,
    lone_voter_blocks=1_000,
    cells=5_000_000,
    shuffled_exposures=20_000_000,
    impact_pairs=50_000_000,
)

# By what the evidence supports. Rounded, so that equals keep their order from run to run.
STRONGEST_FIRST = "round(abs(ln(effect_low)), 7) desc nulls last, round(abs(ln(effect)), 7) desc nulls last"
_PERSONAL = (
    "votes",
    "voter_rows",
    "stated_membership",
    "membership",
    "blocks",
    "block_checks",
    "ballots",
    "selections",
)
_PERSONAL_IF_PAIRED = ("row_totals", "block_totals", "item_baselines", "merged_items", "item_cells", "stratum_totals")
_SINGLE_ROLES = (
    *("voter_where", "item_where"),
    *("voter", "item", "selected", "cluster", "voters_key", "items_key", "where", "latest", "count", "exposed"),
    *("amount", "slice_by", "strata", "voter_pool", "item_pool", "target_block", "target_attribute", "target_column"),
)


def plan_audit(
    engine: Engine, settings: AuditSettings, place: Placement, block_setting: str = "block", is_compact: bool = True
) -> Plan:
    """`is_compact` lets files be loaded in the forms that only `count_votes` reads quickly."""
    bindings, found = bind_sources(engine, settings, place, block_setting, is_compact)
    sources = {name: binding.source for name, binding in bindings.items()}
    if "attribute_columns" in found:
        found["attribute"] = [as_listed("attribute", found["attribute_columns"])]
    shown = ["slice_by", "strata", "item", *(() if "items" in sources else ("attribute", "cluster"))]
    refuse_voter_ids(found.get("voter", [None])[0], [(name, role) for name in shown for role in found.get(name, [])])
    for setting in {"block", "slice_by", "strata", "attribute", "cluster", "selected", "amount"} & set(found):
        found[setting] = [
            replace(role, name=f"{setting} {number}") if settings.is_private(role.name) else role
            for number, role in enumerate(found[setting], 1)
        ]
    lookups = {name: found[f"{name}_cells"] for name in ("voters", "items") if f"{name}_cells" in found}
    roles = SimpleNamespace(
        block=found["block"], attribute=found.get("attribute", []), **single_roles(found, _SINGLE_ROLES)
    )
    wide = _wide(bindings["votes"], found["item_columns"], roles) if "item_columns" in found else None
    tally = _tally(settings, bindings["votes"], roles, "votes_with_lookups" if lookups else "votes_source")
    impact = ["impact_size", "rank_changes"] if roles.item else []
    plan = Plan(
        name="audit",
        context=_context(settings, sources, roles) | {"lookups": lookups, "wide": wide, "tally": tally},
        sources={f"wide_{name}" if wide and name == "votes" else name: source for name, source in sources.items()},
        plans={"checks": "audit_checks"} | ({"votes_source": "long_votes"} if wide else {}),
        tables=_tables(roles),
        stored=["verdicts", "voter_sums", "input_checks", *impact],
        needs_tables=True,
        personal=[*_PERSONAL, *(_PERSONAL_IF_PAIRED if settings.paired else ())],
        sizes=impact[:1],
    )
    if settings.selections_only:
        return plan.using(row_totals="row_totals_from_ballots", voter_sums="voter_sums_from_ballots")
    if settings.independent_rows and settings.placebo:
        plan = plan.using(item_totals="item_totals_shuffled")
    return plan.using(voter_sums="voter_sums_independent") if settings.independent_rows else plan


def _wide(votes: Binding, cells: list[Role], roles: SimpleNamespace) -> SimpleNamespace:
    is_numbered = roles.voter.name == "voter_id" and "voter_id" not in votes.own_columns
    return SimpleNamespace(cells=cells, others=votes.own_columns, numbers_rows=is_numbered)


def _tally(settings: AuditSettings, votes: Binding, roles: SimpleNamespace, rows: str) -> Tally | None:
    sums = [roles.count] if roles.count else [roles.exposed, roles.selected] if roles.exposed else [roles.amount]
    keys = [roles.strata, *(roles.block if settings.voters is None else [])]
    keys += [*roles.attribute, roles.cluster] if settings.items is None else []
    # In a table of frequencies the outcome is a label too.
    keys += [column for role in (roles.selected, roles.amount) if roles.count for column in votes.columns_behind(role)]
    figures = [column for role in sums for column in votes.columns_behind(role)]
    return tally_of(settings, votes.source.name, rows, figures=figures, keys=keys, ids=[roles.voter, roles.item])


def _context(settings: AuditSettings, sources: Mapping[str, Source], roles: SimpleNamespace) -> dict[str, Any]:
    _refuse_lists(settings, roles)
    own_labels = [f"attribute_{number}" for number, role in enumerate(roles.attribute) if role != roles.item]
    if roles.cluster and not roles.item:
        own_labels.append("cluster_label")
    pairs = _target_pairs(settings.targets)
    return {
        "settings": settings,
        "roles": roles,
        "words": choose_words(settings, roles),
        "limits": LIMITS,
        "notes": [note for source in sources.values() for note in source.notes],
        "sources": SimpleNamespace(**{name: sources.get(name) for name in source_names(AuditSettings)}),
        "lists_items": (lists := _lists_items(settings, roles.item)),
        "forms": SimpleNamespace(
            voter=_id_form(roles.voter, roles.voters_key, settings),
            item=_id_form(Role("", "", "text") if lists else roles.item, roles.items_key, settings),
        ),
        "block_cells": [f"block_{number}" for number in range(len(roles.block))],
        "attribute_cells": [f"attribute_{number}" for number in range(len(roles.attribute))],
        "item_key_cells": [] if "items" in sources else own_labels,
        "target_pairs": pairs,
        "has_declared_targets": (declared := bool(pairs) or "targets" in sources),
        "has_targets": declared or settings.own_group,
        "is_published": False,
        "slices_apart": False,
        "every_row_is_used": False,
        "voters_keep_their_blocks": False,
        "is_checked": False,
        "voters_repeat": True,
        "raw_cells": {},
        "coded": (),
        "label_slots": 0,
        "in_one_statement": False,
        "has_echoes": True,
        "voter_range": (None, None),
        "weighted": bool(roles.count or roles.exposed),
        "grouping_count": len(roles.block) * (1 if settings.independent_rows else settings.placebo + 1),
        "several_groupings": len(roles.block) > 1 or settings.placebo > 0,
        "references": (references := named_references(settings.reference, roles.block)),
        "has_peers": len(references) < len(roles.block),
        "is_stratified": bool(roles.strata) or settings.paired,
        "two_comparisons": bool(roles.strata or references) or settings.paired,
    }


def _lists_items(settings: AuditSettings, item: Role | None) -> bool:
    return settings.selections_only and item is not None and (item.type == "list" or bool(settings.list_separator))


def _refuse_lists(settings: AuditSettings, roles: SimpleNamespace) -> None:
    single = [*roles.block, roles.voter, roles.selected, roles.amount, roles.slice_by, roles.strata]
    single += [] if settings.selections_only else [roles.item, roles.cluster]
    refuse_lists(single, "Only attribute may be a list, and item with selections_only.")


def _id_form(own: Role | None, key: Role | None, settings: AuditSettings) -> str:
    """The form in which the votes' ids and a lookup table's can be joined. Integers join fastest."""
    if own is None:
        return "text"
    if own.type == "integer" and (key is None or key.type == "integer"):
        return "integer"
    # In a log of selections, a listed voter or item counts even if its id could match no vote.
    if own.native_type in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT") and not settings.selections_only:
        return "integer"
    has_numbers = any(role.type in ("integer", "float") and role.native_type != "VARCHAR" for role in (own, key or own))
    return "numeral" if key and has_numbers else "text"


def _target_pairs(targets: object) -> list[tuple[str, str]]:
    if not isinstance(targets, Mapping):
        return []
    return [
        (str(block), str(attribute))
        for block, named in targets.items()
        for attribute in (named if isinstance(named, list | tuple | set | frozenset) else [named])
    ]


def _tables(roles: SimpleNamespace) -> dict[str, str]:
    keys = ("slice, " if roles.slice_by else "") + ("block_column, " if len(roles.block) > 1 else "") + "block"
    return {
        "detection": keys,
        "findings": f"{STRONGEST_FIRST}, {keys}, kind, label",
        "attribute_lift": f"{keys}, attribute",
        "cluster_lift": f"{keys}, cluster",
        "block_lift": keys,
        "gaps": f"{STRONGEST_FIRST}, {keys}, kind, label",
        "target_lift": keys.removesuffix("block") + "pairs",
        **({"impact": f"{keys}, item_rank, item"} if roles.item else {}),
        "checks": CHECKS_ORDER,
    }
