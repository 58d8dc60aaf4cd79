"""Turns missing roles into one error, with a table of the columns and settings to try. Nothing runs on those."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError, listing, without_secrets
from blocklift_sql.inputs import expressions
from blocklift_sql.inputs.binding import MissingRoles
from blocklift_sql.inputs.settings import Settings, declared, source_names
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.workspace import explained
from blocklift_sql.output.text import aligned, printable, shortened, shown
from blocklift_sql.suggestions.offers import Offer, Suggestion
from blocklift_sql.suggestions.profile import Profile, Profiled, words_of
from blocklift_sql.suggestions.shapes import SHAPES
from blocklift_sql.suggestions.suits import SECRET, SUITS, Guess

_MOST_PROFILED, _MOST_SHOWN = 40, 16
_PEOPLE = ("voter", "voters_key", "unit", "judge")
_PRIVATE = re.compile(r"(?i)^(full|first|last|sur|given|family)?.?name$|phone|address|birth|\b(ssn|dob|iban|ip)\b")


def suggestion_for(engine: Engine, analysis: str, settings: Settings, error: MissingRoles) -> InputError:
    every = declared(type(settings))
    values = {name: getattr(settings, name) for name in every}
    stated = {name: value for name, value in values.items() if not _is_default(value, every[name].default)}
    sources = {name: error.sources[name] for name in source_names(type(settings)) if name in error.sources}
    # A source that can't be read, or can't be seen from here, gets its own error once the roles are set.
    with suppress(InputError), explained():
        if source_names(type(settings))[0] in sources and not any(each.assumed for each in sources.values()):
            profiles = {name: Profile(engine, source, _worth_a_look(source)) for name, source in sources.items()}
            offers = list(_offers(analysis, profiles, stated, error.missing))
            tried = [stated, *(offer.settings for offer in offers)]
            tables = (_table(sources[name], profiles[name], tried) for name in sources)
            return Suggestion("\n\n".join([str(error), *tables]), analysis, offers)
    names = (f"{each.name} has the columns {listing(each.columns, 30)}." for each in sources.values() if each.columns)
    return InputError("\n".join([str(error), *names]))


def _is_default(value: object, default: object) -> bool:
    return value is default or (isinstance(value, str | int | float) and value == default)


def _worth_a_look(source: Source) -> list[str]:
    """Of a very wide source: the first and last columns, and those that are named like a role."""
    names = list(source.columns)
    if len(names) <= _MOST_PROFILED:
        return names
    telling = (
        name for name in names if any(suits.naming(name) == 2 and not name[-1].isdigit() for suits in SUITS.values())
    )
    kept = list(dict.fromkeys([*names[:15], *names[-5:], *telling, *names]))[:_MOST_PROFILED]
    return [name for name in names if name in kept]


def _offers(
    analysis: str, profiles: Mapping[str, Profile], stated: Mapping[str, Any], missing: list[str]
) -> Iterator[Offer]:
    own, main = Guess(profiles, stated, missing), next(iter(profiles))
    is_plain = SHAPES[analysis].fill(own)
    unfilled = _unfilled(analysis, own, missing)
    shared = {name: value for name, value in stated.items() if name != main}
    # A setting of this analysis's own says that the user means it.
    is_open = set(shared) <= set(Settings.__struct_fields__) and (unfilled or not is_plain)
    for name, shape in SHAPES.items() if is_open else ():
        if name == analysis or not shape.looks_like:
            continue
        other = Guess(profiles, stated, None)
        is_suited = shape.fill(other) or (unfilled and name == "audit")
        if is_suited and not _unfilled(name, other, []):
            yield Offer(name, shared | other.added, f"This looks like {shape.looks_like}. Try:", stated[main])
            # An audit is where everyone starts. It is a second way only to ask about an experiment.
            if not unfilled and (analysis != "audit" or name == "experiment"):
                yield Offer(analysis, own.added, f"Or, for {analysis}:")
            return
    lead = f"No column plainly suits {' or '.join(unfilled)}. Fill in COLUMN, and try:" if unfilled else "Try:"
    yield Offer(analysis, own.added | dict.fromkeys(unfilled, "COLUMN"), lead)


def _unfilled(analysis: str, guess: Guess, missing: list[str]) -> list[str]:
    ways = {role.partition("/")[0]: role.split("/") for role in SHAPES[analysis].needed.split()}
    return [
        role
        for role in dict.fromkeys([*ways, *missing])
        if guess.needs(role) and not guess.has(*ways.get(role, [role]))
    ]


def _table(source: Source, profile: Profile, tried: list[Mapping[str, Any]]) -> str:
    """`tried` has the settings that were given and offered, whose columns are listed before any others."""
    people = " ".join(str(settings.get(name, "")) for settings in tried for name in _PEOPLE).casefold()
    listed = sorted(profile.columns, key=lambda column: not any(_names(each, column) for each in tried))[:_MOST_SHOWN]
    rows = [["Column", "Kind", "Distinct", "Examples"]]
    for column in sorted(listed, key=lambda column: column.place):
        is_personal = bool(re.search(rf"(?<!\w){re.escape(column.name.casefold())}(?!\w)", people))
        rows.append([shortened(column.name, 30), column.kind, shown(column.different), _examples(column, is_personal)])
    sampled = max(column.sampled for column in profile.columns)
    scope = f"its {'first ' * (sampled >= profile.most_rows)}{sampled:,} rows"
    more = [f"and {len(source.columns) - len(listed):,} more columns"] * (len(source.columns) > len(listed))
    return "\n  ".join([f"{printable(source.name)}, in {scope}:", *aligned(rows), *more])


def _names(settings: Mapping[str, Any], column: Profiled) -> bool:
    texts = (each for value in settings.values() for each in (value if isinstance(value, list) else [value]))
    return any(isinstance(text, str) and column.name in (text, *expressions.column_names(text)) for text in texts)


def _examples(column: Profiled, is_personal: bool) -> str:
    """Errors end up in logs, so of ids, personal details and free text only the shape is shown."""
    if SECRET.search(column.name):
        return "***"
    is_id = is_personal or column.kind == "id" or SUITS["voter"].naming(column.name) or "@" in column.commonest
    if is_id or column.kind == "text" or _PRIVATE.search(" ".join(words_of(column.name))):
        return f"{'ids' if is_id else 'values'} like " + shortened(
            re.sub(r"\d", "9", re.sub(r"[^\W\d_]", "x", column.values[0])), 30
        )
    return ", ".join(shortened(without_secrets(value), 20) for value in column.values[:3])
