"""Leaves out a file's last row where it holds the sums or the count of the rows above."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from blocklift_sql.compiler.templates import render
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace

# A row's cells, joined by spaces. The label lets a small table prove what a large one proves by arithmetic alone.
# The macro is_labelled tests for these initials first.
TOTALS_ROW = re.compile(r"(?i)\s*((grand |sub)?total[se]?|sum|summe|gesamt)(\s*\([^)]*\))?([:\s][-+:.,%\d\s]*)?")
MARKS = {"blocklift_part": "UBIGINT", "blocklift_labelled": "BOOLEAN"}
"""The columns that a scan adds for this search."""


class _LastRow(NamedTuple):
    part: int
    number: int
    cells: list[str | None]
    verdict: str


def drop_closing_rows(
    workspace: Workspace, stored: Source, store_all: Callable[[], Source] | None, names: Mapping[str, str]
) -> list[str]:
    """Returns a note for each row. `store_all` stores the same rows with the unused columns too, which can settle
    a doubt. `names` gives what messages call the file at each location."""
    connection = workspace.connection
    rows = _last_rows(workspace, stored)
    found = [row for row in rows if row.verdict == "totals"]
    if store_all and (unproven := {row.part for row in rows if row.verdict == "unproven"}):
        whole = store_all()
        found += [row for row in _last_rows(workspace, whole) if row.part in unproven and row.verdict == "totals"]
        connection.execute(f"drop table {whole.relation}")
    notes = []
    for row in found:
        connection.execute(f"delete from {stored.relation} where rowid = {row.number}")
        query = "select location from unnest(?) as parts (location) where ? in (0, hash(location))"
        places = connection.execute(query, [list(names), row.part]).fetchall()
        text = ",".join(cell or "" for cell in row.cells)[:80]
        name = names[places[0][0]] if places else stored.name
        notes.append(
            f"{name}, last row: {text!r} holds the totals of the rows above, and was left out. "
            'If it is data, set totals to "keep".'
        )
    return notes


def _last_rows(workspace: Workspace, stored: Source) -> list[_LastRow]:
    """Each last row that stands out from those just above it. Only for such rows is the table summed."""
    columns = [name for name in stored.columns if name not in MARKS]
    odd_rows = render("sources/odd_last_rows.sql", table=stored.relation, columns=columns, stored_as=stored.stored_as)
    connection = workspace.connection
    connection.execute(f"create or replace temp table blocklift_last_rows as {odd_rows}")
    places = connection.execute("select distinct unnest(figured) from blocklift_last_rows").fetchall()
    if not connection.execute("from blocklift_last_rows limit 1").fetchall():
        return []
    summed = {place: columns[place - 1] for (place,) in places}
    query = render("sources/closing_rows.sql", table=stored.relation, summed=summed, stored_as=stored.stored_as)
    return [_LastRow(*row) for row in connection.execute(query).fetchall()]
