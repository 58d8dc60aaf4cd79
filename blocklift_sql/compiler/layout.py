"""Makes rendered SQL read as if it had been typed: Jinja's blocks add no indentation, and a macro keeps its caller's.

A template's own line breaks are carried as a mark until the end, so that those in users' text are never touched.
"""

import re
from collections.abc import Iterator

from jinja2 import Environment
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

_BREAK = "\ufdd0"


class Layout(Extension):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        environment.filters["nested"] = _nested

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        lines, shifts = source.split("\n"), [0]
        for number, line in enumerate(lines):
            opened = len(re.findall(r"{%-? (?:if|for|macro|call)\b", line)) - len(re.findall(r"{%-? end", line))
            lines[number] = line[min(shifts[-1], _margin(line)) :]
            if opened > 0:
                shifts.append(shifts[-1] + max(_margin(lines[number + 1]) - _margin(line), 0))
            elif opened < 0:
                shifts.pop()
        return "\n".join(lines)

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        margin = 0
        for token in stream:
            if token.type == "data":
                margin = _margin(token.value.rpartition("\n")[2]) if re.search("^  |\n", token.value) else margin
                yield token._replace(value=token.value.replace("\n", _BREAK))
            elif token.type == "variable_begin":
                yield from (token, token._replace(type="lparen"))
            elif token.type == "variable_end":
                # {{ x }} becomes {{ (x) | nested("  ") }}.
                ending = [("rparen", ""), ("pipe", ""), ("name", "nested"), ("lparen", ""), ("string", " " * margin)]
                yield from (Token(token.lineno, *each) for each in [*ending, ("rparen", "")])
                yield token
            else:
                yield token


def _nested(value: object, margin: str) -> str:
    return str(value).replace(_BREAK, _BREAK + margin)


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def laid_out(rendered: str) -> str:
    """Without the lines that a false condition left empty."""
    text = re.sub(f" +(?={_BREAK})", "", re.sub(f"{_BREAK} +(?={_BREAK})", "", rendered))
    return re.sub(f"{_BREAK}{{3,}}", 2 * _BREAK, text).replace(_BREAK, "\n").strip()
