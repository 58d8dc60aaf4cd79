"""What the product asks of an engine."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import duckdb

from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.graph import Graph
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.compiler.statements import Statements
from blocklift_sql.engines.catalog import Catalog
from blocklift_sql.engines.dialects import DUCKDB
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.binding import Binding
from blocklift_sql.inputs.settings import Settings
from blocklift_sql.inputs.sources import Source, open_source
from blocklift_sql.inputs.sources.conventions import stated_for
from blocklift_sql.inputs.workspace import Workspace

AnyPlan = TypeVar("AnyPlan", bound=Plan)
SMALL = 100_000
"""Up to this many rows, planning takes longer than counting."""


@dataclass
class Trial:
    is_kept: bool = False


class Engine(ABC):
    """Runs models where the data is, and hands their rows to a local workspace."""

    dialect: Dialect

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.workspace = Workspace(settings.memory_limit, settings.threads)
        self.time_zone = self.workspace.use_zone(settings.time_zone)
        self._fetched: set[str] = set()
        self._rows: dict[str, int] = {}
        self._computing = threading.RLock()

    def open_locally(self, value: object, role: str, database: object = None) -> Source:
        return open_source(self.workspace, value, role, database=database, **stated_for(self.settings, role))

    def binding(self, setting: str) -> Binding:
        """Open the source that a setting names, to find roles on it."""
        return Binding(self.workspace, self.open(getattr(self.settings, setting), setting), setting, self.time_zone)

    @abstractmethod
    def open(self, value: object, role: str) -> Source:
        """Describe a source. `role` names it in messages."""

    @abstractmethod
    def fetch(self, graph: Graph, names: Collection[str]) -> None:
        """Make each of these models a table of the workspace, unless it is one already."""

    def table(self, graph: Graph, name: str) -> duckdb.DuckDBPyRelation:
        """Any model's rows, in no particular order. Any thread may ask."""
        with self._computing:
            self.fetch(graph, [name])
            return self.workspace.reader().sql(f"from {graph.relation(name)}")

    def checks(self, plan: Plan, name: str) -> duckdb.DuckDBPyRelation:
        """The rows of a model of checks, with any results that are cheaper to compute along with it."""
        return self.table(plan, name)

    def in_steps(
        self,
        plan: AnyPlan,
        steps: "Callable[[Engine, AnyPlan], AnyPlan]",
        otherwise: "Callable[[Engine, AnyPlan], AnyPlan]" = lambda _, plan: plan,
    ) -> AnyPlan:
        """Take `steps`, which keep some models and choose a plan between them, if this engine can do that."""
        return otherwise(self, plan)

    def require_steps(self, refusal: str) -> None:
        """For an analysis that can only run that way."""
        raise InputError(refusal)

    @contextmanager
    def trial(self) -> Iterator[Trial]:
        """What is computed meanwhile is forgotten at the end, unless the trial is kept."""
        before, trial = set(self._fetched), Trial()
        yield trial
        if not trial.is_kept:
            self._fetched &= before

    def forget(self, *names: str) -> None:
        """These models are worked out from their inputs again, wherever they are next needed."""
        self._fetched -= set(names)

    def recompute(self, graph: Graph, name: str) -> None:
        """Replace a model's rows by those that it has in this graph."""
        self.forget(name)
        self.fetch(graph, [name])

    def prepare(self, graph: Graph, name: str) -> None:
        """Compute the stored steps that a model reads, so that it can then run alone."""
        steps = graph.lineage(graph[name].refs, self._fetched)
        self.fetch(graph, [step.name for step in steps if step.materialized == "table"])

    def rows_behind(self, graph: Graph, name: str) -> int:
        """How many rows a model reads, from sources and kept steps. A source is counted only to just past `SMALL`."""
        steps = graph.lineage([name], self._fetched)
        kept = {graph.relation(ref) for step in steps for ref in step.refs if ref in self._fetched}
        read = kept | {source.relation for key, source in graph.sources.items() if graph[f"{key}_source"] in steps}
        for relation in read - self._rows.keys():
            is_large = self.workspace.connection.execute(f"select 1 from {relation} limit 1 offset {SMALL}").fetchall()
            query = f"select {SMALL + 1}" if is_large else f"select count(*) from {relation}"
            [(self._rows[relation],)] = self.workspace.connection.execute(query).fetchall()
        return sum(self._rows[relation] for relation in read)

    def query(self, graph: Graph, name: str) -> str:
        """One statement that gives a model's rows in the workspace, from those that are kept there."""
        return Statements(graph, DUCKDB).query(name, self._fetched)

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        """Whether all that is fetched meanwhile sees the same data, so that one statement can prepare for the next."""
        yield False

    def exact_text(self, sql: str) -> str:
        """A value as text that equals no other spelling, whatever the column's type and collation."""
        return f"cast({sql} as varchar)"

    def set_aside(self, graph: Graph, name: str, new_name: str) -> None:
        """Keep a model's rows under another name, so that it can be fetched again."""
        self.fetch(graph, [name])
        self.workspace.connection.execute(f"alter table {graph.relation(name)} rename to {graph.relation(new_name)}")
        self._fetched ^= {name, new_name}

    def install(self, catalog: Catalog) -> bool:
        """Create the views beside the data. False where that must wait until the engine has let go of its file."""
        return False

    def warn_of_storing(self, plan: Plan) -> None:  # noqa: B027  Not every engine has policies.
        """Say if results that are stored elsewhere will show what the sources hide from some readers."""

    def release(self) -> None:  # noqa: B027  Not every engine holds something.
        """Let go of the sources, once nothing more will be read from them."""
