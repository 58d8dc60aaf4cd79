"""How an analysis is called from a SQL prompt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from blocklift_sql.engines.any_table import Columns


@dataclass(frozen=True, kw_only=True)
class Signature:
    arguments: Sequence[str]
    """The settings that its table macros take, the main source first."""
    columns: Callable[[Any, str], Columns]
    """What it reads from each source, given the settings and the result table."""
    checks: str
    """The model whose errors a macro raises."""
    choices: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The values allowed for a number that decides how many steps there are."""
    context: Mapping[str, str] = field(default_factory=dict)
