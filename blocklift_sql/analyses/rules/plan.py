"""Turns the settings of `rules` into the graph of models that answers them."""

from types import SimpleNamespace

from blocklift_sql.analyses.rules.settings import RulesSettings
from blocklift_sql.analyses.totals import tally_of
from blocklift_sql.compiler.plan import CHECKS_ORDER, SLICE_ORDER, Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.binding import Binding
from blocklift_sql.inputs.roles import Placement, as_list, refuse_lists, single_roles
from blocklift_sql.inputs.wide import as_listed

LIMITS = SimpleNamespace(rules=2_000_000, work=1_000_000_000, bitset_work=300_000_000, candidates=50_000_000)
# The subsets of a longer itemset would alone pass the limit on rules.
_LONGEST = 18
# What tuning.py replaces, where steps run one at a time.
_SWITCHES = ("in_steps", "stems", "on_bitsets", "checks_siblings", "has_outsized_basket", "counted_parts")
_UNTUNED = {**dict.fromkeys(_SWITCHES), "counted_length": 2, "passes": 1, "id_range": (0, 0)}
_SINGLE_ROLES = ("basket", "item", "consequent", "count", "slice_by", "where")


def plan_rules(engine: Engine, settings: RulesSettings, place: Placement) -> Plan:
    binding = engine.binding("baskets")
    _want(binding, settings)
    found = binding.bind(place)
    if settings.item_columns:
        found = {**found, "item": [as_listed("item_columns", found["item_columns"])]}
    roles = SimpleNamespace(antecedent=found.get("antecedent", []), **single_roles(found, _SINGLE_ROLES))
    refuse_lists([roles.basket, roles.count, roles.slice_by], "Only item, antecedent and consequent may be lists.")
    cells = [roles.item] if roles.item else [*roles.antecedent, roles.consequent]
    has_lists = bool(settings.list_separator or settings.item_columns) or any(role.type == "list" for role in cells)
    if roles.item and not roles.basket and not has_lists:
        raise InputError(
            f"{binding.source.name} has no column 'basket_id'. Set basket to the column that says which items go "
            f"together, or list_separator if each cell of {roles.item.name!r} lists a whole basket."
        )
    if roles.basket and roles.count:
        raise InputError(f"Leave out count. An item counts once in each {roles.basket.name!r}, whatever its quantity.")
    longest = min(settings.max_length or _LONGEST, _LONGEST if has_lists or roles.item else len(cells))
    context = {"settings": settings, "roles": roles, "source": binding.source, "limits": LIMITS}
    # Targets and consequents come last in an itemset, so only this many of its items can end a rule.
    most_consequents = 1 if roles.consequent else len(settings.target_items) or longest
    context |= {"target_items": settings.target_items, "most_consequents": most_consequents, **_UNTUNED}
    figures = binding.columns_behind(roles.count)
    context["tally"] = tally_of(settings, binding.source.name, "baskets_source", figures=figures, keys=cells)
    order = (SLICE_ORDER if roles.slice_by else "") + "lift desc, count desc, antecedent, consequent"
    return Plan(
        name="rules",
        context=context | {"cells": cells, "has_lists": has_lists, "longest": longest, "deepest": longest},
        sources={"baskets": binding.source},
        plans={"checks": "rules_checks"},
        tables={"rules": order, "checks": CHECKS_ORDER},
        stored=["rule_statistics", "basket_checks"],
        personal=["baskets"],
        needs_tables=True,
    )


def _want(binding: Binding, settings: RulesSettings) -> None:
    if settings.max_length == 1:
        raise InputError("max_length counts the consequent, so a rule needs at least 2. Set 0 for no limit.")
    if not all(item.strip() for item in settings.target_items):
        raise InputError("target_item is empty. Name an item, or leave it out to mine every rule.")
    if settings.item_columns:
        if settings.item or settings.antecedent or settings.consequent:
            raise InputError("item_columns says where the items are. Leave out item, antecedent and consequent.")
        binding.want("basket", settings.basket)
        binding.want_wide("item_columns", as_list(settings.item_columns))
    elif settings.antecedent or settings.consequent:
        if not (settings.antecedent and settings.consequent) or settings.basket or settings.item:
            raise InputError("Set either basket and item, or both antecedent and consequent.")
        for antecedent in as_list(settings.antecedent):
            binding.want("antecedent", antecedent)
        binding.want("consequent", settings.consequent)
    else:
        basket = binding.default("basket_id", "basket")
        binding.want("basket", settings.basket, basket if binding.has(basket) else None)
        binding.want("item", settings.item, binding.default("item", "item_id", "items"))
    for name in ("count", "slice_by", "where"):
        binding.want(name, getattr(settings, name))
