"""The only door through which users' names and values enter SQL."""

import re
from functools import lru_cache

from sqlglot import exp

PLACEHOLDER = re.compile("\ufdd1(\\w+)\ufdd1")


@lru_cache(maxsize=4096)
def identifier(*parts: str) -> str:
    """A quoted, possibly qualified, name in DuckDB's dialect."""
    return ".".join(exp.to_identifier(part, quoted=True).sql() for part in parts)


def literal(value: object) -> str:
    """A constant in DuckDB's dialect. Floats carry an exponent, or engines would read them as decimals."""
    if isinstance(value, float):
        digits = repr(float(value))
        return digits if "e" in digits else f"{digits}e0"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return _standard(value) if isinstance(value, str | int | None) else exp.convert(value).sql("duckdb")


@lru_cache(maxsize=4096, typed=True)
def _standard(value: str | int | None) -> str:
    """DuckDB writes these as standard SQL does, and loading its dialect would add a twentieth to a small run."""
    return exp.convert(value).sql()


def placeholder(name: str) -> str:
    """Stands for a table macro's argument while the models are rendered: its value comes only with each call."""
    return f"\ufdd1{name}\ufdd1"
