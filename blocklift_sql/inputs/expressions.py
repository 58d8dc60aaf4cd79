"""Parses users' SQL expressions, and finds the columns that they read."""

from contextlib import suppress

import sqlglot
from sqlglot import exp

from blocklift_sql.compiler import parsing
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.roles import find_column, no_column
from blocklift_sql.inputs.sources import Source

ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
COMPARISONS = (*ORDERINGS, exp.EQ, exp.NEQ, exp.In, exp.Is, exp.NullSafeEQ, exp.NullSafeNEQ)
CHOICES = (exp.Paren, exp.Coalesce, exp.Greatest, exp.Least, exp.Nullif)


def parsed(text: str) -> exp.Expr | None:
    with suppress(sqlglot.errors.SqlglotError):
        return parsing.parse(text, into=exp.Condition)
    return None


def column_names(text: str) -> list[str]:
    return [node.parts[0].name for node in own_columns(parsed(text) or exp.Null())]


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
    for node in own_columns(expression):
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


def own_columns(expression: exp.Expr) -> list[exp.Column]:
    return [node for node in expression.find_all(exp.Column) if not node.find_ancestor(exp.Select)]


def siblings(node: exp.Expr) -> list[exp.Expr]:
    return [other for other in node.parent.iter_expressions() if other is not node] if node.parent else []
