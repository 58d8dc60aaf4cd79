"""Which role belongs on which of an audit's sources, and which settings can't go together."""

from collections.abc import Mapping

from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs import expressions
from blocklift_sql.inputs.binding import Binding
from blocklift_sql.inputs.roles import Placement, Role, as_list

_NO_VOTER = "Set voter to the column that says who voted, or independent_rows if each row is a different person."
_NO_SELECTED = (
    "Set selected to a column or a condition, amount to a number such as spend, or selections_only if rows list only "
    "what was chosen."
)
_NO_BLOCK = "Set block to the column that groups voters, or voters to a table that has it."
_CONFLICTS = {
    "item_columns": (("item", "selections_only", "independent_rows"), "a row is then a voter, and a column an item"),
    "attribute_columns": (("attribute",), "each says where the attributes are"),
    "amount": (
        ("selected", "exposed", "selections_only"),
        "it takes the place of selected, with one for each exposure",
    ),
    "paired": (("voters", "independent_rows", "selections_only"), "each row must name its voter and its block"),
    "independent_rows": (("voter", "voters", "latest"), "it says that there is no voter column"),
    "selections_only": (
        ("selected", "exposed", "count", "latest", "independent_rows"),
        "each row is then one voter's choice. For ballots with no id, set voter to row_number() over ()",
    ),
}
_NEEDS = {"eligible_by": "selections_only", "voters_key": "voters", "items_key": "items"}
# Ids and labels are cleaned once for each distinct value, so loading need not clean them.
_COMPACT = dict.fromkeys(["voter", "item", "block", "attribute", "cluster", "slice_by", "strata"], True)
_COMPACT |= dict.fromkeys(["voters_key", "items_key", "selected", "amount", "count", "exposed"], False)


def bind_sources(
    engine: Engine, settings: AuditSettings, place: Placement, block_setting: str, is_compact: bool
) -> tuple[dict[str, Binding], dict[str, list[Role]]]:
    """Each source that was given, and each role that was found. Messages call the blocks `block_setting`."""
    _check_combination(settings)
    # The votes come last, since `where` may read the others.
    names = ["voters", "items", *([] if isinstance(settings.targets, Mapping) else ["targets"]), "votes"]
    bindings = {name: engine.binding(name) for name in names if getattr(settings, name) is not None}
    votes = bindings["votes"]
    _want_on_votes(votes, settings)
    _want_on_voters(bindings.get("voters", votes), settings, block_setting)
    _want_on_items(bindings.get("items", votes), settings)
    _want_where({name: bindings[name] for name in ("voters", "items") if name in bindings}, votes, settings)
    if targets := bindings.get("targets"):
        _want_on_targets(targets, settings)
    compact = _COMPACT if is_compact and engine.runs_in_steps else {}
    roles = {name: found for binding in bindings.values() for name, found in binding.bind(place, compact).items()}
    roles["block"] = roles.pop(block_setting)
    return bindings, roles


def _check_combination(settings: AuditSettings) -> None:
    def is_set(name: str) -> bool:
        return getattr(settings, name) is not None and getattr(settings, name) is not False

    for name, (others, reason) in _CONFLICTS.items():
        if is_set(name) and (other := next(filter(is_set, others), None)):
            raise InputError(f"Leave out {other} or {name}. They can't go together, since {reason}.")
    if settings.paired and len(as_list(settings.block)) > 1:
        raise InputError("paired takes one block column. Audit each in turn, or cross them with an expression.")
    if settings.amount and settings.independent_rows and settings.placebo:
        raise InputError("To shuffle amounts with placebo, set voter to row_number() over (), not independent_rows.")
    for name, needed in _NEEDS.items():
        if is_set(name) and not is_set(needed):
            raise InputError(f"{name} has no meaning without {needed}. Set {needed}, or leave {name} out.")


def _want_on_votes(votes: Binding, settings: AuditSettings) -> None:
    if settings.item_columns:
        if "row_number" in (settings.voter or "").lower():
            raise InputError("Leave out voter. With item_columns, each row is a voter unless a column says otherwise.")
        numbered = (
            {} if settings.voter or settings.voters is not None or votes.has("voter_id") else {"voter_id": "BIGINT"}
        )
        votes.want_wide(
            "item_columns", as_list(settings.item_columns), {"item_id": "VARCHAR", "value": "VARCHAR"} | numbered
        )
    if not settings.independent_rows:
        votes.want("voter", settings.voter, "voter_id", _NO_VOTER)
    needs_item = settings.items is not None or settings.latest or settings.selections_only
    votes.want("item", settings.item, "item_id" if needs_item or votes.has("item_id") else None)
    if not settings.selections_only and not settings.amount:
        votes.want("selected", settings.selected, "value" if settings.item_columns else "selected", _NO_SELECTED)
    for name in ("amount", "latest", "count", "exposed", "slice_by", "strata"):
        votes.want(name, getattr(settings, name))


def _want_where(lookups: dict[str, Binding], votes: Binding, settings: AuditSettings) -> None:
    """In a log of selections, exposures come from the lists of voters and items, so those must be filtered too."""
    where = settings.where
    if where and settings.selections_only and lookups:
        parts: dict[frozenset[str], list[str]] = {}
        for part in expressions.conjuncts(where) if not votes.has(where) else [where]:
            parts.setdefault(frozenset(votes.homes(part, lookups).values()), []).append(part)
        if any(len(homes) > 1 for homes in parts):
            raise InputError(
                "With selections_only, each condition of `where` must read one source. Join them with AND."
            )
        for name in lookups:
            lookups[name].want(f"{name[:-1]}_where", " and ".join(parts.get(frozenset([name]), [])) or None)
        where = " and ".join(part for homes in parts if "items" not in homes for part in parts[homes]) or None
    votes.want("where", where, lookups=lookups)


def _want_on_voters(voters: Binding, settings: AuditSettings, block_setting: str) -> None:
    if settings.voters is not None:
        voters.want("voters_key", settings.voters_key, _present(voters, settings.voter, "voter_id"))
    if not settings.block:
        voters.want("block", None, "block", _NO_BLOCK if settings.voters is None else "")
    for block in as_list(settings.block):
        voters.want(block_setting, block)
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

    if settings.attribute_columns:
        if settings.item_columns and settings.items is None:
            raise InputError("With item_columns, attribute_columns are columns of `items`. Set items.")
        items.want_wide("attribute_columns", as_list(settings.attribute_columns))
    elif settings.attribute is None and settings.item_columns and settings.items is None:
        items.want("attribute", "item_id")
    elif settings.attribute is None and items.has("attribute"):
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
