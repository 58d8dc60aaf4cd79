"""Text files are read as text, so that ids survive. Here each text column of an expression becomes a number,
date or flag where it is used as one."""

import re
from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from blocklift_sql.compiler import parsing
from blocklift_sql.compiler.templates import macro
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.categories import ranked
from blocklift_sql.inputs.expressions import COMPARISONS, ORDERINGS, own_columns, siblings
from blocklift_sql.inputs.roles import Role
from blocklift_sql.inputs.uses import CLOCK, ISO_DATE, use_of
from blocklift_sql.inputs.zones import clock_readings, put_on_the_clock

_OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.LT: "<",
    exp.LTE: "<=",
}
_OTHER_DATE = (
    r"(?i)\d\d?([/.-])\d\d?\1\d\d|\d{4}[/.]\d\d?[/.]\d"
    r"|(\d\d?[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]\d\d?(\d\d|, \d{4})?$"
)

Roles = dict[int, Role]
"""The role of each column of an expression, by the id of its node."""


def typed_sql(role_of: Callable[[str], Role], expression: exp.Expr, time_zone: str) -> str:
    """The expression in DuckDB's dialect, with each column read as what it is used for."""
    root = exp.Paren(this=expression.copy())
    _simplify(root)
    columns = [node for node in own_columns(root) if not node.table]
    roles = {id(node): role_of(node.name) for node in columns}
    _replace(ranked(root, roles))
    _type_dates(root, roles)
    instants, divisions = clock_readings(root, roles), list(root.find_all(exp.IntDiv))
    _replace(_readings(root, roles))
    put_on_the_clock(root, instants, time_zone)
    # Text becomes a double, and DuckDB's // does not round doubles.
    for node in reversed(divisions):
        quotient = exp.Trunc(this=exp.Div(this=node.this, expression=node.expression))
        node.replace(exp.cast(quotient, "bigint"))
    return parsing.write(root.this)


def _replace(replacements: list[tuple[exp.Expr, str]]) -> None:
    for node, sql in replacements:
        node.replace(exp.Var(this=f"({sql})"))


def _simplify(root: exp.Expr) -> None:
    """BETWEEN two columns is two comparisons, each with its own reading."""
    for node in list(root.find_all(exp.Between)):
        low, high = node.args["low"], node.args["high"]
        if low.find(exp.Column) and high.find(exp.Column) and not node.args.get("symmetric"):
            node.replace(exp.paren(exp.and_(node.this >= low, node.this <= high)))


def _type_dates(root: exp.Expr, roles: Roles) -> None:
    """A quoted date that is compared with a column becomes a timestamp, with its zone if it has one."""
    for node in list(root.find_all(exp.Literal)):
        beside = [roles[id(column)] for other in siblings(node) for column in own_columns(other) if id(column) in roles]
        if not (node.is_string and beside and isinstance(node.parent, COMPARISONS)):
            continue
        if isinstance(node.parent, ORDERINGS) and re.match(_OTHER_DATE, node.name):
            raise InputError(
                f"{beside[0].source}: {node.name!r} would be compared as text. Write a date as '2025-01-28', and "
                f"read a column of other spellings with strptime({beside[0].name}, '%d/%m/%y')."
            )
        if isinstance(node.parent, ORDERINGS) and re.fullmatch(CLOCK, node.name):
            node.set("this", ":".join(part.zfill(2) for part in [*node.name.split(":"), ""][:3]))
        date = re.fullmatch(ISO_DATE, node.name)
        if date and date["zone"] and any(id(other) in roles for other in siblings(node)):
            node.replace(exp.cast(exp.Literal.string(re.sub(" (?=[+Z-])", "", node.name)), "timestamptz"))


def _readings(node: exp.Expr, roles: Roles) -> list[tuple[exp.Expr, str]]:
    """The nodes to replace, each with the SQL to put there."""
    if (operator := _OPERATORS.get(type(node))) and (left := _cell(node.this, roles)):  # noqa: SIM102
        if right := _cell(node.expression, roles):
            return [(node, macro("compare_cells", left, operator, right))]
    role = roles.get(id(node))
    if role and role.type == "integer" and isinstance(node.parent, COMPARISONS):
        # 20250110 is a date in a typed column too.
        is_dated = any(other.is_string and re.fullmatch(ISO_DATE, other.name) for other in siblings(node))
        return [(node, macro("strictly", role, "timestamp"))] if is_dated else []
    use = use_of(node, roles)
    is_whole = role or isinstance(node, exp.Trim) or (use == "text" and isinstance(node, exp.Greatest | exp.Least))
    if is_whole and (cell := _cell(node, roles)):
        is_lenient = use in ("text", "iso_text", "date_or_word")
        return [(node, macro(f"as_{use}", cell) if is_lenient else macro("strictly", cell, use))]
    return [reading for part in node.iter_expressions() for reading in _readings(part, roles)]


def _cell(node: exp.Expr, roles: Roles) -> Role | None:
    """A text column, or a choice among text columns, which is still a cell as it was written."""
    if role := roles.get(id(node)):
        return role if role.type in ("text", "clean") and role.native_type.startswith(("VARCHAR", "ENUM")) else None
    if not isinstance(node, exp.Paren | exp.Trim | exp.Coalesce | exp.Greatest | exp.Least):
        return None
    parts = [_cell(part, roles) for part in node.iter_expressions()]
    cells = [cell for cell in parts if cell]
    if len(cells) < len(parts) or (isinstance(node, exp.Trim) and len(cells) > 1):
        return None
    best = cells[0]
    for cell in cells[1:]:
        first, second = macro("as_text", best), macro("as_text", cell)
        if isinstance(node, exp.Coalesce):
            sql = f"coalesce({first}, {second})"
        elif len(cells) == 2:
            wins = macro("compare_cells", best, ">=" if isinstance(node, exp.Greatest) else "<=", cell)
            sql = f"case when {macro('is_missing', cell)} or {wins} then {first} else {second} end"
        else:
            _refuse_as_text(node, cell, roles)
            return None
        best = replace(best, sql=sql, type="clean")
    return best


def _refuse_as_text(extreme: exp.Expr, cell: Role, roles: Roles) -> None:
    if use_of(extreme, roles) == "text":
        raise InputError(
            f"{cell.source}: greatest and least would compare three or more text columns, such as {cell.name!r}, "
            "by the alphabet. Cast each to double or to timestamp."
        )
