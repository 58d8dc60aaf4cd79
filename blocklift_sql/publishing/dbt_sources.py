"""Makes each table that the models read a dependency in dbt's graph."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from sqlglot import exp
from sqlglot.errors import SqlglotError

from blocklift_sql.compiler.parsing import parse, write
from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.engines.dialects import dialect_named
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.dbt_calls import DbtCall, replace_calls
from blocklift_sql.inputs.settings import Settings, source_names

Calls = dict[tuple[str, ...], str]
"""The user's ref() or source() behind each name of a table."""

_DEFAULT_SCHEMAS = {"duckdb": "main", "postgres": "public"}


def as_text(text: str) -> str:
    """What dbt's Jinja turns back into this text."""
    return re.sub(r"\{(?=[{%#])", '{{ "{" }}', text)


def with_table_names(settings: Settings, dialect: str) -> tuple[Settings, Calls]:
    """The settings with a table's name in place of each call, so that they are planned like any others."""
    calls: Calls = {}

    def named(call: DbtCall) -> str:
        first = calls.setdefault(call.table, call.text)
        if re.sub(r"""['"\s]""", "", first) != re.sub(r"""['"\s]""", "", call.text):
            raise InputError(f"{first} and {call.text} share a name. Read one of them through a model of another name.")
        return ".".join(dialect_named(dialect).spell(identifier(part)) for part in call.table)

    given = {name: getattr(settings, name) for name in source_names(type(settings))}
    texts = {name: replace_calls(value, named) for name, value in given.items() if isinstance(value, str)}
    return msgspec.structs.replace(settings, **texts), calls


class Dependencies:
    def __init__(self, analysis: str, dialect: str, calls: Calls) -> None:
        self._analysis, self._dialect, self._calls = analysis, dialect, calls
        self._sources: dict[tuple[str, ...], dict[str, Any]] = {}

    @property
    def sources(self) -> list[dict[str, Any]]:
        """The raw tables that `linked` has met, as schema.yml declares them."""
        return list(self._sources.values())

    def linked(self, sql: str) -> str:
        """A source's SELECT as a dbt template."""
        template, done = "", 0
        for start, end, parts in sorted(self._tables(sql), key=lambda table: table[0]):
            names = tuple(part.name for part in parts)
            if names in self._calls:
                link = f"{{{{ {self._calls[names]} }}}}"
            elif len(parts) > 1:
                link = f"{{{{ {self._declared(parts)} }}}}"
            else:  # Only the search path knows its schema, so it is read by its own name.
                link = f"{{% do {self._declared(parts)} %}}{as_text(sql[start:end])}"
            template, done = template + as_text(sql[done:start]) + link, end
        return template + as_text(sql[done:])

    def _tables(self, sql: str) -> Iterator[tuple[int, int, list[exp.Expr]]]:
        try:
            tree = parse(sql, self._dialect)
        except SqlglotError:
            if self._calls:
                raise InputError(
                    "A source's SELECT is hard to read. Make it a dbt model, and give its ref()."
                ) from None
            return
        steps = {step.alias.lower() for step in tree.find_all(exp.CTE)}
        for table in tree.find_all(exp.Table):
            parts: list[exp.Expr] = list(table.parts)
            if not parts or not all(isinstance(part, exp.Identifier) and "start" in part.meta for part in parts):
                continue
            start, end = parts[0].meta["start"], parts[-1].meta["end"] + 1
            is_step, is_file = len(parts) == 1 and table.name.lower() in steps, sql[start] == "'"
            if is_step and (table.name,) in self._calls:
                raise InputError(
                    f"A step of a source's SELECT has the name of the model {table.name}. Rename the step."
                )
            if not is_step and not is_file:
                yield start, end, parts

    def _declared(self, parts: list[exp.Expr]) -> str:
        *home, table = map(self._spelled, parts)
        source = self._sources.setdefault(
            tuple(home),
            {
                # Named for the analysis, because dbt refuses a source that is declared twice.
                "name": _free_name(["blocklift", self._analysis, *(part.name for part in parts[:-1])], self.sources),
                "schema": _DEFAULT_SCHEMAS.get(self._dialect, "{{ target.schema }}"),
                **dict(zip(("schema", "database"), reversed(home), strict=False)),
                "quoting": dict.fromkeys(("identifier", "schema", "database")[: len(parts)], False),
                "tables": [],
            },
        )
        known = source["tables"]
        if all(entry["identifier"] != table for entry in known):
            known.append({"name": _free_name([parts[-1].name], known), "identifier": table})
        [name] = (entry["name"] for entry in known if entry["identifier"] == table)
        return f'source("{source["name"]}", "{name}")'

    def _spelled(self, part: exp.Expr) -> str:
        """With its own quotes, since dbt's don't escape anything."""
        is_plain = self._dialect in _DEFAULT_SCHEMAS and re.fullmatch(r"[a-z_][a-z0-9_]*", part.name)
        return part.name if is_plain else as_text(write(part, self._dialect))


def _free_name(words: list[str], taken: list[dict[str, Any]]) -> str:
    name = re.sub(r"\W+", "_", "_".join(words), flags=re.ASCII).lower()
    while any(entry["name"] == name for entry in taken):
        name += "_"
    return name
