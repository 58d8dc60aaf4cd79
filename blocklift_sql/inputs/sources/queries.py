"""A source that is given as SQL. Nothing but a name or one query gets through."""

import re
from contextlib import suppress
from itertools import accumulate

import sqlglot
from sqlglot import TokenType, exp

from blocklift_sql.errors import InputError

_QUERY = re.compile(r"(?i)(select|with|values|from|table|(un)?pivot)\b|\(")
_NESTING = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


def table_or_select(text: str, role: str, dialect: str) -> tuple[str, str]:
    """Its name for messages, and its SQL for after FROM, without a closing semicolon or comment."""
    with suppress(sqlglot.errors.SqlglotError):
        tokens = sqlglot.tokenize(text, dialect)
        while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
            tokens.pop()
        kinds = [token.token_type for token in tokens]
        if kinds and TokenType.SEMICOLON not in kinds and min(accumulate(_NESTING.get(kind, 0) for kind in kinds)) >= 0:
            bare = text[tokens[0].start : tokens[-1].end + 1]
            if _QUERY.match(bare):
                return f"the {role} query", f"({bare})"
            if not re.search(r"^\w+\s+\w", bare):
                return f"table {bare}", exp.to_table(bare, dialect=dialect).sql(dialect)
    raise InputError(f"{role}: {text!r} is not a file, a table name or a single SELECT. Sources are only read.")
