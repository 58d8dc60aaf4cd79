"""The query inside a table macro.

Which steps a result needs depends on its arguments. So every plan is rendered, and the macro joins the text of the
steps that a call's arguments choose. DuckDB then runs the same query as it would for a live view.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from blocklift_sql.analyses.analysis import Analysis
from blocklift_sql.analyses.signature import Signature
from blocklift_sql.compiler.graph import Model
from blocklift_sql.compiler.placeholders import PLACEHOLDER, placeholder
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.compiler.quoting import literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.engines.any_table import AnyTableEngine
from blocklift_sql.engines.dialects import DUCKDB
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources import Source
from blocklift_sql.publishing.macro_arguments import Argument, Variant, arguments_of, variants

_STRING_OR_COMMENT = re.compile(r"('[^']*')|\s*--.*|\s*/\*.*?\*/|(?<=\n)\s+")


class TableMacro(NamedTuple):
    name: str
    about: str
    definition: str
    """What follows its name in CREATE MACRO."""


def table_macros(analysis: Analysis[Any], signature: Signature) -> Iterator[TableMacro]:
    arguments = arguments_of(analysis.settings, signature)
    with closing((engine := AnyTableEngine(analysis.settings())).workspace):
        planner = _Planner(engine, analysis, signature, arguments)
        plain = planner.plan(variants(arguments)[0], "checks")
        assert isinstance(plain, Plan)
        for table in plain.tables:
            plans = {variant: planner.plan(variant, table) for variant in variants(arguments)}
            head = ", ".join(argument.declaration for argument in arguments)
            query = _query(table, plans, signature, arguments)
            yield TableMacro(plain.published_name(table), plain.describe(table)[0], f"({head}) AS TABLE\n{query}")


class _Planner:
    """Result tables that read the same columns share a plan, and so each model is rendered once."""

    def __init__(
        self, engine: AnyTableEngine, analysis: Analysis[Any], signature: Signature, arguments: list[Argument]
    ):
        self._engine, self._analysis, self._signature, self._arguments = engine, analysis, signature, arguments
        self._plans: dict[str, Plan | str] = {}

    def plan(self, variant: Variant, table: str) -> Plan | str:
        """The plan, or why these arguments can't go together."""
        values = {argument.name: value for argument, (_, value) in zip(self._arguments, variant, strict=True)}
        engine = self._engine
        engine.settings = self._analysis.settings(**values)
        engine.columns = self._signature.columns(engine.settings, table)
        if (key := repr((values, engine.columns))) not in self._plans:
            try:
                plan = self._analysis.plan(engine, engine.settings, Source.load)
                self._plans[key] = plan.given(**self._signature.context)
            except InputError as error:
                self._plans[key] = str(error)
        return self._plans[key]


def _query(table: str, plans: Mapping[Variant, Plan | str], signature: Signature, arguments: list[Argument]) -> str:
    usable = {variant: plan for variant, plan in plans.items() if isinstance(plan, Plan)}
    models = {variant: {model.name: model for model in plan.lineage([table])} for variant, plan in usable.items()}
    order: TopologicalSorter[str] = TopologicalSorter()
    for model in (model for named in models.values() for model in named.values()):
        order.add(model.name, *model.refs)
    plain = next(iter(usable.values()))
    pieces = ["'WITH '"]
    for name in order.static_order():
        texts = {
            condition: _spliced(_step(plain, model, signature, arguments, is_last=name == table), arguments)
            for model, condition in _conditions({variant: named.get(name) for variant, named in models.items()}).items()
            if model
        }
        cases = "".join(f"\nWHEN {condition} THEN {text}" for condition, text in texts.items())
        pieces.append(texts.get("true") or f"CASE{cases}\nEND")
    pieces.append(literal(f"SELECT * FROM {plain.relation(table)} ORDER BY {plain.tables[table]}"))

    faults = {condition: message for argument in arguments for condition, message in argument.faults().items()}
    refusals = _conditions({variant: plan if isinstance(plan, str) else None for variant, plan in plans.items()})
    faults |= {condition: message for message, condition in refusals.items() if message}
    guards = "".join(f"\nWHEN {condition} THEN error({literal(message)})" for condition, message in faults.items())
    return f"FROM query(CASE{guards}\nELSE concat(\n" + ",\n".join(pieces) + "\n) END)"


def _step(plan: Plan, model: Model, signature: Signature, arguments: list[Argument], is_last: bool) -> str:
    body = render("engines/duckdb_raising.sql", checks=model.sql) if model.name == signature.checks else model.sql
    hint = "" if is_last else DUCKDB.hints.get(model.materialized, "")
    body = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", body)
    for number in (literal(placeholder(argument.name)) for argument in arguments if argument.number):
        body = body.replace(number, f"cast({number} as double)")
    # DuckDB 1.4 copies every step for each that it binds, which takes seconds unless a step is only a text.
    return f"{plan.relation(model.name)} AS {hint}(FROM query({literal(body)})){'' if is_last else ','}\n"


def _spliced(sql: str, arguments: list[Argument]) -> str:
    """SQL that gives this text, with each argument's value in its place."""
    values = {argument.name: argument.text for argument in arguments}
    parts = [values[part] if place % 2 else literal(part) for place, part in enumerate(PLACEHOLDER.split(sql))]
    return parts[0] if len(parts) == 1 else f"concat({', '.join(parts)})"


def _conditions(outcomes: Mapping[Variant, Any]) -> dict[Any, str]:
    """For each outcome, the SQL condition that chooses it, on only the arguments that matter."""
    places = list(range(len(next(iter(outcomes)))))
    for place in list(places):
        others = [other for other in places if other != place]
        seen: dict[tuple[str, ...], Any] = {}
        if all(seen.setdefault(tuple(variant[at][0] for at in others), to) == to for variant, to in outcomes.items()):
            places = others
    chosen: defaultdict[Any, dict[str, None]] = defaultdict(dict)
    for variant, outcome in outcomes.items():
        chosen[outcome][" and ".join(variant[place][0] for place in places) or "true"] = None
    return {outcome: " or ".join(conditions) for outcome, conditions in chosen.items()}
