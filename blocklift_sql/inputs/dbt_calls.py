"""Finds dbt's ref() and source() in the text of a source."""

import re
from collections.abc import Callable
from typing import NamedTuple

_NAME = r"""(?:'[^'"\\\n]+'|"[^'"\\\n]+")"""
_VERSION = rf"\s*,\s*(?:v|version)\s*=\s*(?:[0-9.]+|{_NAME})"
_CALL = rf"ref\s*\(\s*{_NAME}(?:\s*,\s*{_NAME})?(?:{_VERSION})?\s*\)|source\s*\(\s*{_NAME}\s*,\s*{_NAME}\s*\)"
# The first branch passes over strings, quoted names and comments, where a call is only text.
_SCAN = re.compile(
    rf"""'[^']*'|"[^"]*"|`[^`]*`|--.*|(?s:/\*.*?\*/)|\{{\{{\s*({_CALL})\s*\}}\}}|(?<![\w./\\-])({_CALL})(?![\w./])"""
)


class DbtCall(NamedTuple):
    text: str
    """As it was written, without braces."""
    table: tuple[str, ...]
    """The name that dbt gives its table by default."""


def replace_calls(text: str, replacement: Callable[[DbtCall], str]) -> str:
    def replaced(found: re.Match[str]) -> str:
        if not (call := found[1] or found[2]):
            return found[0]
        names = tuple(name[1:-1] for name in re.findall(_NAME, re.sub(_VERSION, "", call)))
        return replacement(DbtCall(call, names[-1:] if call.startswith("ref") else names))

    return _SCAN.sub(replaced, text)


def has_calls(text: str) -> bool:
    return replace_calls(text, lambda _: "") != text
