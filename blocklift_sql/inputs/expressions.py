"""Users' SQL expressions. Text files are read as text, so that ids survive; here each text column becomes a
number, date or flag where the expression treats it as one."""

from collections.abc import Callable
from contextlib import suppress

import sqlglot
from sqlglot import exp

from blocklift_sql.compiler import parsing
from blocklift_sql.compiler.templates import macro
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.roles import Role, find_column, no_column
from blocklift_sql.inputs.sources import Source

_OPERATORS = {exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_COMPARISONS = (*_OPERATORS, exp.Between, exp.In, exp.Is, exp.NullSafeEQ, exp.NullSafeNEQ)
_CHOICES = (exp.Paren, exp.Coalesce, exp.Greatest, exp.Least, exp.Nullif)
_ARITHMETIC = (
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow, exp.Neg, exp.Abs, exp.Sign),
    *(exp.Round, exp.Floor, exp.Ceil, exp.Trunc, exp.Ln, exp.Log, exp.Exp, exp.Sqrt, exp.Sum, exp.Avg),
)
_DATE_FUNCTIONS = (
    *(exp.Year, exp.Quarter, exp.Month, exp.Week, exp.Day, exp.DayOfWeek, exp.DayOfWeekIso, exp.DayOfYear),
    *(exp.Hour, exp.Minute, exp.Extract, exp.DateTrunc, exp.TimestampTrunc, exp.DateDiff, exp.TimeToStr),
    *(exp.TimeToUnix, exp.Dayname, exp.Monthname, exp.DateBin, exp.LastDay),
)
_OTHER_DATE_FUNCTIONS = {"age", "date_part", "datepart", "decade", "isoyear", "weekday", "yearweek"}
_USE_OF_TYPE = {"integer": "number", "float": "number", "temporal": "timestamp", "boolean": "boolean"}
_DIGITS_IN_A_DOUBLE = 15


def parsed(text: str) -> exp.Expr | None:
    with suppress(sqlglot.errors.SqlglotError):
        return parsing.parse(text, into=exp.Condition)
    return None


def column_names(text: str) -> list[str]:
    return [node.parts[0].name for node in _own_columns(parsed(text) or exp.Null())]


def conjuncts(text: str) -> list[str]:
    """The conditions that AND joins, each in brackets."""
    whole = parsed(text)
    if whole is None:
        return [text]
    return [f"({parsing.write(part)})" for part in (whole.flatten() if isinstance(whole, exp.And) else [whole])]


def parse(source: Source, setting: str, text: str) -> tuple[exp.Expr, list[str]]:
    """The expression, and the columns of the source that it reads."""
    expression = parsed(text)
    if not isinstance(expression, exp.Condition):
        raise no_column(source, setting, text, "Nor is it one valid SQL expression.")
    columns = []
    for node in _own_columns(expression):
        name = node.parts[0].name
        column = name if source.assumed else find_column(source, name)
        if column is None and not any(mark in text for mark in "=<>('"):
            raise no_column(source, setting, text)
        if column is None:
            mend = "In an expression, text takes 'single quotes' and an odd column name \"double quotes\"."
            raise no_column(source, setting, name, mend)
        node.parts[0].replace(exp.to_identifier(column, quoted=True))
        columns.append(column)
    if expression.find(exp.Placeholder, exp.Parameter):
        raise InputError(f"{setting} = {text!r} has a placeholder. Write the value itself.")
    return expression, columns


def typed_sql(role_of: Callable[[str], Role], expression: exp.Expr) -> str:
    """The expression in DuckDB's dialect, with each text column read as what it is used for."""
    root = exp.Paren(this=expression.copy())
    roles = {id(node): role_of(node.name) for node in _own_columns(root) if not node.table}
    replacements = [_reading(node, roles) for node in _own_columns(root) if id(node) in roles and _is_text(node, roles)]
    divisions = list(root.find_all(exp.IntDiv))
    for node, sql in replacements:
        node.replace(exp.Var(this=f"({sql})"))
    # Text becomes a double, and DuckDB's // does not round doubles.
    for node in reversed(divisions):
        quotient = exp.Trunc(this=exp.Div(this=node.this, expression=node.expression))
        node.replace(exp.cast(quotient, "bigint"))
    return parsing.write(root.this)


def _own_columns(expression: exp.Expr) -> list[exp.Column]:
    return [node for node in expression.find_all(exp.Column) if not node.find_ancestor(exp.Select)]


def _is_text(node: exp.Expr, roles: dict[int, Role]) -> bool:
    return id(node) in roles and roles[id(node)].native_type == "VARCHAR"


def _reading(node: exp.Column, roles: dict[int, Role]) -> tuple[exp.Expr, str]:
    """The node to replace, and the SQL to put there."""
    role, parent = roles[id(node)], node.parent
    operator = next((sign for kind, sign in _OPERATORS.items() if isinstance(parent, kind)), None)
    if parent and operator and node is parent.this and _is_text(parent.expression, roles):
        return parent, macro("compare_cells", role, operator, roles[id(parent.expression)])
    use = _use(node, roles)
    return node, macro("as_text", role) if use == "text" else macro("strictly", role, use)


def _use(node: exp.Expr, roles: dict[int, Role]) -> str:
    """What the surrounding expression takes this value for: number, timestamp, boolean or text."""
    parent = node.parent
    if parent is None:
        return "text"
    others = [other for other in parent.iter_expressions() if other is not node]
    if isinstance(parent, exp.Case) and node is parent.this:
        others = [branch.this for branch in parent.args["ifs"]]
    elif isinstance(parent, exp.If | exp.Case):
        is_condition = node is parent.this and not (
            parent.parent and parent.parent.args.get("ifs") and parent.parent.this
        )
        return "boolean" if is_condition else _use(parent, roles)
    beside = next(filter(None, (_kind(other, roles) for other in others)), None)
    if isinstance(parent, exp.Connector | exp.Not):
        return "boolean"
    if isinstance(parent, _DATE_FUNCTIONS) or parent.name.lower() in _OTHER_DATE_FUNCTIONS:
        return "timestamp"
    if isinstance(parent, _ARITHMETIC):
        return "timestamp" if beside == "timestamp" else "number"
    if isinstance(parent, exp.Cast):
        return "number" if type(parent) is exp.Cast and parent.to.is_type(*exp.DataType.REAL_TYPES) else "text"
    if isinstance(parent, (*_COMPARISONS, exp.Case)):
        return beside or "text"
    if isinstance(parent, _CHOICES):
        return beside or _use(parent, roles)
    return "text"


def _kind(node: exp.Expr, roles: dict[int, Role]) -> str | None:
    """What a value evidently is, where that is not text."""
    if id(node) in roles:
        return _USE_OF_TYPE.get(roles[id(node)].type)
    if node.is_int and len(node.sql()) > _DIGITS_IN_A_DOUBLE:
        return None
    if isinstance(node, exp.Boolean):
        return "boolean"
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        return "timestamp"
    if isinstance(node, exp.Interval | exp.CurrentDate | exp.CurrentTimestamp | exp.StrToTime):
        return "timestamp"
    if isinstance(node, (*_CHOICES, *_ARITHMETIC)):
        inner = next(filter(None, (_kind(part, roles) for part in node.iter_expressions())), None)
        return inner or ("number" if isinstance(node, _ARITHMETIC) else None)
    is_numeric_cast = isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.NUMERIC_TYPES)
    return "number" if node.is_number or is_numeric_cast or isinstance(node, exp.Year | exp.Length) else None
