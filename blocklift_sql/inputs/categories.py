"""Ordered categories. In `answer >= 'Often'` the category's own order decides, and not the alphabet's."""

import re

from sqlglot import exp

from blocklift_sql.compiler.templates import macro
from blocklift_sql.errors import InputError, listing
from blocklift_sql.inputs.expressions import CHOICES, ORDERINGS
from blocklift_sql.inputs.roles import Role
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.sources.columns import clean_name
from blocklift_sql.inputs.sources.parquet_categories import UNKNOWN_ORDER


def orders_of(source: Source) -> dict[str, tuple[str, ...]]:
    """To be asked before the source is loaded, which turns an ENUM into text."""
    enums = {
        column: tuple(label.replace("''", "'") for label in re.findall("'((?:[^']|'')*)'", kind))
        for column, kind in source.columns.items()
        if kind.startswith("ENUM(") and kind.endswith(")") and column not in source.orders
    }
    return {column: tuple(map(clean_name, labels)) for column, labels in {**enums, **source.orders}.items()}


def ranked(root: exp.Expr, roles: dict[int, Role]) -> list[tuple[exp.Expr, str]]:
    """Each operand that is ordered against a category, with the SQL for its place."""
    places: list[tuple[exp.Expr, str]] = []
    for node in root.find_all(*ORDERINGS, exp.Greatest, exp.Least):
        operands = list(node.iter_expressions())
        role = next(filter(None, (_category(operand, roles) for operand in operands)), None)
        # Beside a number, as in stars >= 4, the labels are read as numbers.
        if role is None or any(operand.is_number for operand in operands):
            continue
        if not isinstance(node, ORDERINGS):
            raise _refusal(role)
        places += [(operand, _place(operand, role, roles)) for operand in operands]
    return places


def _category(node: exp.Expr, roles: dict[int, Role]) -> Role | None:
    if isinstance(node, CHOICES):
        return next(filter(None, (_category(part, roles) for part in node.iter_expressions())), None)
    role = roles.get(id(node))
    return role if role and role.order and role.type in ("text", "clean") else None


def _place(node: exp.Expr, category: Role, roles: dict[int, Role]) -> str:
    if category.order == UNKNOWN_ORDER:
        raise _refusal(category)
    if id(node) in roles and roles[id(node)].order == category.order:
        return macro("place_in_order", roles[id(node)])
    if node.is_string and clean_name(node.name) in category.order:
        return str(category.order.index(clean_name(node.name)))
    if isinstance(node, exp.Paren | exp.Coalesce):
        return f"coalesce({', '.join(_place(part, category, roles) for part in node.iter_expressions())}, null)"
    raise _refusal(category)


def _refusal(role: Role) -> InputError:
    if role.order == UNKNOWN_ORDER:
        return InputError(
            f"{role.source}: column {role.name!r} is an ordered category, but its order can't be read from the file. "
            "List the labels that you want with IN, or pass the frame itself."
        )
    return InputError(
        f"{role.source}: column {role.name!r} is a category in the order {listing(role.order)}. Compare it with one "
        "of those labels, or with a column in the same order; or list the labels that you want with IN."
    )
