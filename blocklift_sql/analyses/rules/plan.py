"""Turns the settings of `rules` into the graph of models that answers them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from blocklift_sql.analyses.rules.settings import RulesSettings
from blocklift_sql.compiler.plan import CHECKS_ORDER, SLICE_ORDER, Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.binding import Binding, require_roles
from blocklift_sql.inputs.roles import Placement, Role, as_list, refuse_lists, single_roles
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.wide import as_listed
from blocklift_sql.totals import Tally, tally_of

# The subsets of a longer itemset would alone pass the limit on rules.
_LONGEST = 18
_NO_BASKET = (
    "no column 'basket_id'. Set basket to the column that says which items go together, or list_separator if each "
    "cell of item lists a whole basket."
)


@dataclass(frozen=True)
class Limits:
    rules: int = 2_000_000
    work: int = 1_000_000_000
    bitset_work: int = 300_000_000
    candidates: int = 50_000_000


LIMITS = Limits()


@dataclass(frozen=True, kw_only=True)
class RulesRoles:
    basket: Role | None
    item: Role | None
    antecedent: Sequence[Role]
    consequent: Role | None
    count: Role | None
    slice_by: Role | None
    where: Role | None

    @property
    def cells(self) -> list[Role]:
        """Those that hold items."""
        return [role for role in (self.item, *self.antecedent, self.consequent) if role]


@dataclass(frozen=True, kw_only=True)
class RulesContext:
    """What the models under sql/rules read."""

    settings: RulesSettings
    roles: RulesRoles
    source: Source
    tally: Tally | None
    limits: Limits
    failed: str = ""
    """The check whose values are wanted as examples."""
    allowed: Mapping[int, int] = field(default_factory=dict)
    """How many itemsets of each length would fit, once there have been too many."""

    # What counting.py learns, where steps run one at a time.
    in_steps: bool = False
    id_range: tuple[int, int] = (0, 0)
    has_outsized_basket: bool = False
    batch_size: int = 0
    rows_per_candidate: float = math.inf
    longest_found: int | None = None
    has_one_size: bool = False

    # How it has the next step counted.
    counted_length: int = 2
    stems: str | None = None
    on_bitsets: bool = False
    by_size: bool = False
    checks_siblings: bool = False
    passes: int = 1
    this_pass: int = 0
    parts: int = 0
    counted_parts: Sequence[str] = ()

    @property
    def item_cells(self) -> list[Role]:
        return self.roles.cells

    @property
    def target_items(self) -> list[str]:
        return self.settings.target_items

    @property
    def has_lists(self) -> bool:
        is_told = self.settings.list_separator or self.settings.item_columns
        return bool(is_told) or any(role.type == "list" for role in self.item_cells)

    @property
    def sizes_may_differ(self) -> bool:
        """A case has no size: each of its columns is a place of its own."""
        return bool(self.roles.item) and not self.has_one_size

    @property
    def longest(self) -> int:
        """The most items that an itemset may have."""
        possible = _LONGEST if self.has_lists or self.roles.item else len(self.item_cells)
        return min(self.settings.max_length or _LONGEST, possible)

    @property
    def deepest(self) -> int:
        """The last length that rules are read from."""
        return self.longest_found or self.longest

    @property
    def most_consequents(self) -> int:
        """Targets and consequents come last in an itemset, so only this many of its items can end a rule."""
        return 1 if self.roles.consequent else len(self.target_items) or self.longest


def plan_rules(engine: Engine, settings: RulesSettings, place: Placement) -> Plan[RulesContext]:
    binding = engine.binding("baskets")
    _want(binding, settings)
    found = binding.bind(place)
    if settings.item_columns:
        found = {**found, "item": [as_listed("item_columns", found["item_columns"])]}
    singles = single_roles(found, ("basket", "item", "consequent", "count", "slice_by", "where"))
    roles = RulesRoles(antecedent=list(dict.fromkeys(found.get("antecedent", []))), **singles)
    refuse_lists([roles.basket, roles.count, roles.slice_by], "Only item, antecedent and consequent may be lists.")
    figures = binding.columns_behind(roles.count)
    tally = tally_of(settings, binding.source.name, "baskets_source", figures=figures, keys=roles.cells)
    context = RulesContext(settings=settings, roles=roles, source=binding.source, tally=tally, limits=LIMITS)
    if roles.item and not roles.basket and not context.has_lists:
        binding.lacks("basket", _NO_BASKET)
        require_roles([binding])
    if roles.basket and roles.count:
        raise InputError(f"Leave out count. An item counts once in each {roles.basket.name!r}, whatever its quantity.")
    order = (SLICE_ORDER if roles.slice_by else "") + "lift desc, count desc, antecedent, consequent"
    return Plan(
        name="rules",
        builds_on=("totals",),
        context=context,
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
        if binding.missing and not (settings.basket or binding.has(basket) or settings.list_separator):
            binding.lacks("basket", _NO_BASKET)
    for name in ("count", "slice_by", "where"):
        binding.want_each(name, getattr(settings, name))
