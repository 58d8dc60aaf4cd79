"""What a simulated world can hold."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from blocklift_sql.errors import InputError, suggestion
from blocklift_sql.inputs.project import convert, read_toml

Positive = Annotated[int, Meta(ge=1)]
Spread = Annotated[float, Meta(ge=0, le=10)]
Weight = Annotated[float, Meta(ge=-100, le=100)]
Share = Annotated[float, Meta(ge=0, le=1)]

_BUILT_IN = Path(__file__).parent / "scenarios"


class ItemGroup(Struct, forbid_unknown_fields=True):
    count: Positive
    attributes: list[str] = []


class Span(Struct, forbid_unknown_fields=True):
    low: int
    high: int


class Block(Struct, forbid_unknown_fields=True):
    name: str
    voters: Positive
    targets: list[str] = []
    preference: Weight = 0.0
    randomness: Spread = 1.0
    activity: Weight = 0.0
    popular_share: Share = 0.0
    first_stratum_share: Share = 0.5
    traits: dict[str, Annotated[list[str], Meta(min_length=1)] | Span] = {}


class Scenario(Struct):
    items: Annotated[list[ItemGroup], Meta(min_length=1)]
    blocks: Annotated[list[Block], Meta(min_length=1)]
    random_attributes: Annotated[int, Meta(ge=0)] = 0
    attribute_share: Share = 0.1
    clusters: Annotated[int, Meta(ge=0)] = 0
    ballots: Positive = 10
    ballot_spread: Annotated[float, Meta(ge=0, le=3)] = 0.0
    ballot_size: Positive = 50
    selections: Positive = 5
    base_rate: Annotated[float, Meta(gt=0, lt=1)] | None = None
    appeal: Spread = 1.0
    taste: Spread = 0.0
    stratum_gap: Weight | None = None
    reference: str | None = None

    @property
    def item_count(self) -> int:
        return sum(group.count for group in self.items)

    @property
    def attribute_names(self) -> list[str]:
        listed = [name for group in self.items for name in group.attributes]
        return list(dict.fromkeys([*listed, *(f"a{number + 1}" for number in range(self.random_attributes))]))


def load_scenario(scenario: str | os.PathLike[str] | Mapping[str, Any] | None) -> Scenario:
    """A scenario from a mapping, a TOML file, or the name of one that is built in."""
    if isinstance(scenario, Mapping):
        return _checked(convert(Scenario, scenario, "scenario: "))
    built_in = _BUILT_IN / f"{scenario or 'earth_moon'}.toml"
    path = built_in if built_in.is_file() else Path(scenario or "")
    return _checked(convert(Scenario, read_toml(path), f"{path}: "))


def _checked(scenario: Scenario) -> Scenario:
    has_popular = any(block.popular_share for block in scenario.blocks)
    needed = scenario.ballot_size * (2 if has_popular else 1)
    if scenario.item_count < needed:
        raise InputError(f"scenario: its ballots need {needed} items. Add items, or lower ballot_size.")
    if scenario.base_rate is None and scenario.selections >= scenario.ballot_size:
        raise InputError("scenario: selections must be less than ballot_size.")
    _check_traits(scenario.blocks)
    names = [block.name for block in scenario.blocks]
    if scenario.reference not in (None, *names):
        raise InputError(f"scenario: reference {scenario.reference!r} is not one of its blocks.")
    for target in (target for block in scenario.blocks for target in block.targets):
        if target not in scenario.attribute_names:
            hint = suggestion(target, scenario.attribute_names)
            raise InputError(f"scenario: no item has the target {target!r}.{hint}")
    return scenario


def _check_traits(blocks: list[Block]) -> None:
    for block in blocks:
        if block.traits.keys() != blocks[0].traits.keys():
            raise InputError(f"scenario: every block needs the same traits, and those of {block.name!r} differ.")
        for name, values in block.traits.items():
            if name.lower() in ("", "voter_id", "block"):
                raise InputError(f"scenario: a trait can't be called {name!r}. Give it another name.")
            if isinstance(values, Span) and values.low > values.high:
                raise InputError(f"scenario: in trait {name!r}, low is above high.")
