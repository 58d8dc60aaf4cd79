"""Wide tables, which have a column for each item or attribute."""

from collections.abc import Collection
from fnmatch import fnmatchcase

from blocklift_sql.compiler.templates import macro
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.roles import Role, find_column, no_column
from blocklift_sql.inputs.sources import Source


def matching_columns(source: Source, setting: str, patterns: list[str], taken: Collection[str]) -> list[str]:
    found = []
    for pattern in patterns:
        exact = find_column(source, pattern)
        matches = [name for name in source.columns if fnmatchcase(name.casefold(), pattern.strip().casefold())]
        if not exact and not set(matches) - set(taken):
            raise no_column(source, setting, pattern, "Name each column, or give a pattern such as q*.")
        if exact in taken:
            raise InputError(f"{setting}: {exact!r} plays another role already. Leave it out of one.")
        found += [exact] if exact else [name for name in matches if name not in taken]
    return list(dict.fromkeys(found))


def as_listed(name: str, columns: list[Role]) -> Role:
    """One-hot columns, as one cell that lists the names of those that are set."""
    return Role(name, macro("set_columns", columns), "text")
