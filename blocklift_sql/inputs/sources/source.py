"""What every kind of source becomes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Fact(NamedTuple):
    """A row for `checks`."""

    name: str
    severity: str
    number: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Source:
    """A relation that SQL can select from."""

    name: str
    """How messages refer to it, such as the path as it was typed."""
    relation: str
    """A table name or a parenthesised SELECT, to put after FROM."""
    columns: Mapping[str, str]
    """Each column's DuckDB type."""
    dialect: str = "duckdb"
    """The dialect of `relation`."""
    assumed: bool = False
    """Whether the table can't be seen from here, so that its columns are taken on trust."""
    files: tuple[Path, ...] = ()
    """The local files behind it, which output must never overwrite."""
    header_hint: str = ""
    """What to add when a column is missing, if the names themselves are in doubt."""
    cleaned: bool = False
    """Whether text cells have been through the clean_text macro."""
    plain_columns: Mapping[str, bool] = field(default_factory=dict)
    """Before `load`: the columns that no expression reads, each with whether its reader will clean it."""
    stored_as: Mapping[str, str] = field(default_factory=dict)
    """After `load`: those of them whose text is held as an "integer", or as "text" that is not cleaned."""
    decimal_comma: bool = False
    """Whether a comma in a number is the decimal mark."""
    thousands_mark: str = ""
    """The mark that could be decimal or could separate thousands, which makes 1.250 or 1,250 ambiguous."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels of each category, lowest first; none if it is unordered. An ENUM left out has its type's order."""
    live_relation: str | None = None
    """After `load`: the same rows for another process and folder, their text not yet cleaned, if SQL can."""
    in_database: str | None = None
    """The quoted name or parenthesised SELECT, as it is valid inside the user's own database."""
    notes: tuple[str, ...] = ()
    """After `load`: sentences about lines with content that were not taken as data."""
    facts: tuple[Fact, ...] = ()
    """After `load`: what was found about its files."""
    checks: tuple[str, ...] = ()
    """SELECTs that give more rows for `checks`."""
    live_checks: tuple[str, ...] = ()
    """After `load`: the `checks` that go with `live_relation`, in place of `facts`, which would go stale."""
    why_not_live: str = ""
    """Why there is no `live_relation`, where the reason is its own."""
    require_unchanged: Callable[[], None] | None = field(default=None, repr=False, compare=False)
    """For files that are read again after `load`: raises if they are no longer the same."""
    loader: "Callable[[Source, list[str]], Source] | None" = field(default=None, repr=False, compare=False)
    """What `load` does. None where the relation is ready as it is."""

    def load(self, columns: Collection[str]) -> "Source":
        """The same rows with at least these columns, in a form that is cheap to scan more than once."""
        return self.loader(self, list(dict.fromkeys(columns))) if self.loader else self
