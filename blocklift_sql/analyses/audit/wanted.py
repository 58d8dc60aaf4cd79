"""Which role belongs on which of an audit's sources, and which settings can't go together."""

from collections.abc import Mapping

from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.binding import Binding
from blocklift_sql.inputs.roles import Placement, Role, as_list
from blocklift_sql.inputs.sources import Source

_NO_VOTER = "Set voter to the column that says who voted, or independent_rows if each row is a different person."
_NO_SELECTED = "Set selected to a column or a condition, or selections_only if rows list only what was chosen."
_NO_BLOCK = "Set block to the column that groups voters, or voters to a table that has it."
_CONFLICTS = {
    "independent_rows": (("voter", "voters", "latest"), "it says that there is no voter column"),
    "selections_only": (
        ("selected", "exposed", "count", "latest", "independent_rows"),
        "each row is then one voter's choice. For ballots with no id, set voter to row_number() over ()",
    ),
}
_NEEDS = {"eligible_by": "selections_only", "voters_key": "voters", "items_key": "items"}


def bind_sources(
    engine: Engine, settings: AuditSettings, place: Placement
) -> tuple[dict[str, Source], dict[str, list[Role]]]:
    """Each source that was given, and each role that was found."""
    _check_combination(settings)
    names = ["votes", "voters", "items", *([] if isinstance(settings.targets, Mapping) else ["targets"])]
    bindings = {name: engine.binding(name) for name in names if getattr(settings, name) is not None}
    votes = bindings["votes"]
    _want_on_votes(votes, settings)
    _want_on_voters(bindings.get("voters", votes), settings)
    _want_on_items(bindings.get("items", votes), settings)
    if targets := bindings.get("targets"):
        _want_on_targets(targets, settings)
    roles = {name: found for binding in bindings.values() for name, found in binding.bind(place).items()}
    return {name: binding.source for name, binding in bindings.items()}, roles


def _check_combination(settings: AuditSettings) -> None:
    def is_set(name: str) -> bool:
        return getattr(settings, name) is not None and getattr(settings, name) is not False

    for name, (others, reason) in _CONFLICTS.items():
        if is_set(name) and (other := next(filter(is_set, others), None)):
            raise InputError(f"Leave out {other} or {name}. They can't go together, since {reason}.")
    for name, needed in _NEEDS.items():
        if is_set(name) and not is_set(needed):
            raise InputError(f"{name} has no meaning without {needed}. Set {needed}, or leave {name} out.")


def _want_on_votes(votes: Binding, settings: AuditSettings) -> None:
    if not settings.independent_rows:
        votes.want("voter", settings.voter, "voter_id", _NO_VOTER)
    needs_item = settings.items is not None or settings.latest or settings.selections_only
    votes.want("item", settings.item, "item_id" if needs_item or votes.has("item_id") else None)
    if not settings.selections_only:
        votes.want("selected", settings.selected, "selected", _NO_SELECTED)
    for name in ("where", "latest", "count", "exposed", "slice_by", "strata"):
        votes.want(name, getattr(settings, name))


def _want_on_voters(voters: Binding, settings: AuditSettings) -> None:
    if settings.voters is not None:
        voters.want("voters_key", settings.voters_key, _present(voters, settings.voter, "voter_id"))
    if not settings.block:
        voters.want("block", None, "block", _NO_BLOCK if settings.voters is None else "")
    for block in as_list(settings.block):
        voters.want("block", block)
    voters.want("voter_pool", settings.eligible_by)


def _want_on_items(items: Binding, settings: AuditSettings) -> None:
    key = None
    if settings.items is not None:
        default_key = _present(items, settings.item, "item_id")
        items.want("items_key", settings.items_key, default_key)
        key = settings.items_key or default_key

    def spelled(label: str | None) -> str | None:
        """The item column may serve as a label under the name that the votes give it."""
        return key if key and label and label == (settings.item or "item_id") and not items.has(label) else label

    if settings.attribute is None and items.has("attribute"):
        items.want("attribute", "attribute")
    for attribute in as_list(settings.attribute):
        items.want("attribute", spelled(attribute))
    items.want("cluster", spelled(settings.cluster), "cluster" if items.has("cluster") else None)
    items.want("item_pool", settings.eligible_by)


def _want_on_targets(targets: Binding, settings: AuditSettings) -> None:
    mend = "A targets table has the columns block and attribute."
    for name in ("block", "attribute"):
        own = as_list(getattr(settings, name))
        column = name if targets.has(name) else _present(targets, own[0] if len(own) == 1 else None, name)
        targets.want(f"target_{name}", None, column, mend)
    targets.want("target_column", None, "block_column" if targets.has("block_column") else None)


def _present(binding: Binding, preferred: str | None, default: str) -> str:
    return preferred if preferred and binding.has(preferred) else default
