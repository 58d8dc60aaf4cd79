"""Reads the setting `reference`: one block, or one for each block column."""

from collections.abc import Mapping

from blocklift_sql.errors import InputError, listing, suggestion
from blocklift_sql.inputs.roles import Role


def named_references(reference: object, blocks: list[Role]) -> list[tuple[int | None, str]]:
    """Each reference block, with the number of its column if it names one."""
    columns = {role.name.casefold(): number for number, role in enumerate(blocks)}
    if isinstance(reference, Mapping):
        for column in reference:
            if column.strip().casefold() not in columns:
                names = [role.name for role in blocks]
                hint = f"{suggestion(column, names)} They are {listing(names)}."
                raise InputError(f"reference: {column!r} is not a block column.{hint}")
        return [(columns[column.strip().casefold()], str(block)) for column, block in reference.items()]
    named: list[tuple[int | None, str]] = []
    for text in map(str, reference if isinstance(reference, list) else [] if reference is None else [reference]):
        column, sign, block = text.partition("=")
        named.append((columns[column.casefold()], block) if sign and column.casefold() in columns else (None, text))
    if len(dict(named)) < len(named) or (len(named) > 1 and None in dict(named)):
        raise InputError("A block column can have only one reference. For several columns, write each as COLUMN=BLOCK.")
    return named
