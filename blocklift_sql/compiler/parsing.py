"""sqlglot, without its log lines. They are about guesses that we check ourselves, and would only alarm users."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import sqlglot
from sqlglot import exp


@contextmanager
def _quiet() -> Iterator[None]:
    logger, nothing = logging.getLogger("sqlglot"), logging.Filter("nothing")
    logger.addFilter(nothing)
    try:
        yield
    finally:
        logger.removeFilter(nothing)


@_quiet()
def parse(sql: str, dialect: str = "duckdb", into: type[exp.Expr] | None = None) -> exp.Expr:
    return sqlglot.parse_one(sql, dialect, into=into)


@_quiet()
def write(node: exp.Expr, dialect: str = "duckdb", pretty: bool = False) -> str:
    return node.sql(dialect, pretty=pretty, comments=pretty, normalize_functions="lower", max_text_width=110)
