"""Finds the column or expression that plays each role on a source."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.compiler.templates import macro
from blocklift_sql.errors import InputError, listing, suggestion
from blocklift_sql.inputs.sources import Source

ZONED = "TIMESTAMP WITH TIME ZONE"
_TYPES = {
    "list": r".*\[\d*\]",
    "boolean": "BOOLEAN",
    "integer": r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DECIMAL\(\d+, ?0\)",
    "float": r"FLOAT|REAL|DOUBLE|DECIMAL.*",
    "temporal": r"DATE|TIME.*",
}


@dataclass(frozen=True)
class Role:
    """A column or expression, as the macros of sql/macros read it."""

    name: str
    """What output calls it."""
    sql: str
    type: str
    native_type: str = ""
    source: str = ""
    decimal_comma: bool = False
    thousands_mark: str = ""
    time_zone: str = "UTC"
    order: tuple[str, ...] = ()
    """The labels of an ordered category, lowest first."""
    is_tidy: bool = False
    """Whether a scan has shown that no cell is a word for a gap."""
    lacks_collation: bool = False
    before_as: str = ""
    """The column or expression, where the user named it with `as`."""
    parts: tuple["Role", ...] = ()
    """The columns that it crosses, if it is made of several."""

    @property
    def is_named(self) -> bool:
        return bool(self.before_as)

    @property
    def text(self) -> str:
        """The column's own name, or the expression as it was written."""
        return self.before_as or self.name

    @property
    def is_zoned(self) -> bool:
        return self.native_type == ZONED

    @property
    def is_column(self) -> bool:
        return self.sql == identifier(self.text)


def role_type(native_type: str) -> str:
    return next((name for name, pattern in _TYPES.items() if re.fullmatch(pattern, native_type)), "text")


def column_role(source: Source, column: str) -> Role:
    native = source.columns.get(column, "VARCHAR")
    kind = role_type(native)
    if kind != "text":
        return Role(column, identifier(column), kind, native_type=native, source=source.name)
    kind = source.stored_as.get(column, "clean" if source.cleaned and native == "VARCHAR" else "text")
    if kind == "integer":
        return Role(column, identifier(column), kind, native, source.name)
    marks = source.decimal_comma, source.thousands_mark
    return Role(column, identifier(column), kind, native, source.name, *marks, lacks_collation=source.lacks_collations)


def find_column(source: Source, name: str) -> str | None:
    """The column of this name, ignoring letter case and outer spaces."""
    if name in source.columns:
        return name
    if source.assumed:
        return name if re.fullmatch(r"[^\W\d]\w*", name) else None
    matches = [column for column in source.columns if _folded(column) == _folded(name)]
    if len(matches) > 1:
        raise InputError(f"{source.name}: {name!r} could be any of {listing(matches)}. Write it exactly.")
    return matches[0] if matches else None


def no_column(source: Source, setting: str, name: str, mend: str = "") -> InputError:
    mend = mend or f"Set {setting} to the right column, or to a SQL expression."
    return InputError(
        f"{source.name} has no column {name!r} for {setting}.{suggestion(name, source.columns)} "
        f"Its columns are {listing(source.columns, 30)}. {mend}{source.header_hint}"
    )


def single_roles(found: Mapping[str, Sequence[Role]], settings: Iterable[str]) -> dict[str, Role | None]:
    """The one role of each of these settings, or None where it has none."""
    return {name: found[name][0] if name in found else None for name in settings}


def refuse_lists(roles: Iterable[Role | None], mend: str) -> None:
    for role in roles:
        if role and role.type == "list":
            raise InputError(f"Column {role.name!r} holds lists, where one value is needed. {mend}")


def crossed(parts: Sequence[Role]) -> Role:
    """One label for each combination of these columns' values."""
    refuse_lists(parts, "Give each value a row of its own.")
    name = " / ".join(part.name for part in parts)
    return Role(name, macro("crossed_label", parts), "clean", is_tidy=True, before_as=name, parts=tuple(parts))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def as_list(names: str | Iterable[str] | None) -> list[str]:
    """A repeatable setting's values, without repeats."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or []))


Placement = Callable[[Source, list[str]], Source]
"""Decides where SQL finds the given columns of a source: loaded for a run, or in place for a view."""


def id_form(own: Role | None, key: Role | None, keeps_unmatched: bool) -> str:
    """The form in which two tables' ids can be joined. Integers join fastest. With `keeps_unmatched`, an id of `key`'s
    table counts even if it could match none of `own`."""
    if own is None:
        return "text"
    is_whole = own.type == "integer" and (key is None or key.type == "integer")
    is_typed = own.native_type in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")
    return "integer" if is_whole or (is_typed and not keeps_unmatched) else "text"
