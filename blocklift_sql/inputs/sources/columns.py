"""Column names: tidying them, and refusing the ones that can't be read without doubt."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import duckdb

from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.errors import InputError, listing


def clean_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\ufeff", "").strip())


def distinct_names(header: Iterable[str]) -> list[str]:
    """The first spelling of each name. SQL can't tell names apart by letter case."""
    first: dict[str, str] = {}
    for name in filter(None, map(clean_name, header)):
        first.setdefault(name.lower(), name)
    return list(first.values())


def positions(header: Sequence[str], name: str) -> list[int]:
    return list(places(tuple(header)).get(name.lower(), ()))


@lru_cache(maxsize=16)
def places(header: tuple[str, ...]) -> Mapping[str, Sequence[int]]:
    """Where each name stands, by its lower case. Kept, as a wide header is searched once for each column."""
    found: dict[str, list[int]] = {}
    for at, cell in enumerate(header):
        found.setdefault(clean_name(cell).lower(), []).append(at)
    return found


def require_once(headers: Mapping[str, Sequence[str]], columns: Iterable[str]) -> None:
    """Each of the headers, keyed by what messages call its owner, must have each column exactly once."""
    wanted = list(columns)
    for owner, header in headers.items():
        known = places(tuple(header))
        for column in wanted:
            found = [str(at + 1) for at in known.get(column.lower(), ())]
            if not found:
                raise InputError(
                    f"{owner} has no column {column!r}, only {listing(distinct_names(header))}. Every part "
                    "needs it: export this one again, or name the others with a glob."
                )
            if len(found) > 1:
                raise InputError(
                    f"{owner} has more than one column named {column!r} (columns {' and '.join(found)}). "
                    "Rename or remove all but one."
                )


def types_of(relation: duckdb.DuckDBPyRelation) -> dict[str, str]:
    return dict(zip(relation.columns, map(str, relation.types), strict=True))


def renamed(names: Sequence[str], columns: Iterable[str]) -> str:
    """A select list that gives these columns their clean names. SQL has no empty one."""
    picks = (f"{identifier(names[positions(names, name)[0]])} as {identifier(name)}" for name in columns)
    return ", ".join(picks) or "true as blocklift_row"


def with_clean_names(relation: str, names: Sequence[str]) -> str:
    clean = distinct_names(names)
    return relation if clean == list(names) else f"(select {renamed(names, clean)} from {relation})"
