"""The two ends of `Source.load`: a table in the workspace, or the source where it lies."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.addresses import without_credentials
from blocklift_sql.inputs.sources.columns import require_once, types_of
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace, is_out_of_disk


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
        if ours := str(error).partition("Error: [blocklift] ")[2]:
            raise InputError(ours.partition("\n")[0]) from None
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
