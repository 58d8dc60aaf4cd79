"""What every kind of source becomes, and the two ends of loading it: a table in the workspace, or where it lies."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import without_credentials
from blocklift_sql.inputs.sources.columns import require_once, types_of
from blocklift_sql.inputs.workspace import Workspace, is_out_of_disk, raised_by_sql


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
    never_assumed: tuple[str, ...] = ("cluster", "block_column")
    """The optional columns that such a table is taken to lack, unless a setting names them."""
    stands_alone: bool = False
    """Whether `relation` needs nothing of this process: it is in a warehouse, or holds its own rows."""
    files: tuple[Path, ...] = ()
    """The local files behind it, which output must never overwrite."""
    header_hint: str = ""
    """What to add when a column is missing, if the names themselves are in doubt."""
    cleaned: bool = False
    """Whether text cells have been through the clean_text macro."""
    lacks_collations: bool = False
    """Whether it is a file or a frame, in which no column can be set to take a for A."""
    plain_columns: Mapping[str, bool] = field(default_factory=dict)
    """Before `load`: the columns that no expression reads, each with whether its reader will clean it."""
    most_rows: int | None = None
    """Before `load`: how many of its first rows would do."""
    stored_as: Mapping[str, str] = field(default_factory=dict)
    """After `load`: those of them whose text is held as an "integer", or as "text" that is not cleaned."""
    decimal_comma: bool = False
    """Whether a comma in a number is the decimal mark."""
    thousands_mark: str = ""
    """The mark that could be decimal or could separate thousands, which makes 1.250 or 1,250 ambiguous."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels of each category, lowest first; none if it is unordered. An ENUM left out has its type's order."""
    readings: tuple[tuple[str, str], ...] = ()
    """Once bound: the text columns that could be written in two ways, each with "number" or "date"."""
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


def cause(error: Exception) -> str:
    """DuckDB's own words, without its advice about options that our users don't have."""
    text = re.split(r"\n\s*(?:\n|LINE \d|Try |Possible )", without_credentials(str(error)))[0]
    return " ".join(re.sub(r"^[\w ]*Error: ", "", text).split())[:400].rstrip(". ")


@contextmanager
def reading(name: str, mend: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except (duckdb.Error, OSError) as error:
        if isinstance(error, duckdb.Error) and is_out_of_disk(error):
            raise
        if ours := raised_by_sql(error):
            raise InputError(ours) from None
        raise InputError(f"Can't read {name}: {cause(error)}. {mend}") from None


def store(
    workspace: Workspace, source: Source, relation: str, columns: Sequence[str], look_whole: Collection[str] = ()
) -> Source:
    """Scan a relation once, into a table of just these columns, with their text cleaned. If some `look_whole`,
    `settle_integers` must follow."""
    connection = workspace.connection
    table = identifier("memory", "main", workspace.new_name("source"))
    types = {column: source.columns[column] for column in columns}
    stored_as = {
        column: "integer" if column in look_whole else "text"
        for column, is_cleaned_later in source.plain_columns.items()
        if types.get(column) == "VARCHAR" and (is_cleaned_later or column in look_whole)
    }
    context = {"columns": types, "stored_as": stored_as, "integers": _integers(stored_as)}
    relation = f"(from {relation} limit {source.most_rows})" if source.most_rows else relation
    with workspace.without({"common_subexpressions"}):  # Its search grows faster than the columns.
        connection.execute(render("sources/store.sql", table=table, relation=relation, **context))
    stored = types_of(connection.sql(f"from {table}")) | dict.fromkeys(stored_as, "VARCHAR")
    types = {column: stored[column] for column in columns}
    return replace(source, relation=table, columns=types, stored_as=stored_as, cleaned=True, loader=None)


def settle_integers(workspace: Workspace, stored: Source) -> Source:
    """A column stays integers only if they give back every cell's text."""
    connection, integers = workspace.connection, _integers(stored.stored_as)
    if not integers:
        return stored
    counts = ", ".join(f"count(blocklift_odd_cells[{place}])" for place in range(1, len(integers) + 1))
    [odd] = connection.execute(f"select {counts} from {stored.relation} where blocklift_odd_cells notnull").fetchall()
    texts = [column for column, cells in zip(integers, odd, strict=True) if cells]
    for column in texts:
        context = {"table": stored.relation, "column": column, "stored_as": stored.stored_as}
        connection.execute(render("sources/integer_to_text.sql", **context))
    connection.execute(f"alter table {stored.relation} drop column blocklift_odd_cells")
    return replace(stored, stored_as={name: kind for name, kind in stored.stored_as.items() if name not in texts})


def _integers(stored_as: Mapping[str, str]) -> list[str]:
    return [column for column, kind in stored_as.items() if kind == "integer"]


def in_place(headers: Mapping[str, Sequence[str]]) -> Callable[[Source, list[str]], Source]:
    def load(source: Source, columns: list[str]) -> Source:
        require_once(headers, columns)
        return source

    return load


def empty(columns: Mapping[str, str]) -> str:
    """A relation with these columns and no rows, which stands in for one that only `load` can read."""
    return f"({render('sources/empty.sql', columns=columns or {'blocklift_row': 'BOOLEAN'})})"


def union(selects: Iterable[str]) -> str:
    return "({})".format("\nunion all\n".join(selects))


def register_stream(workspace: Workspace, frame: Any) -> str:
    """The name of a view that can be scanned once. The Arrow C stream needs no pyarrow."""
    view = workspace.new_name("stream")
    workspace.connection.register(view, frame.__arrow_c_stream__())
    return view
