"""DuckDB, in the workspace itself."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.graph import Graph
from blocklift_sql.engines.base import AnyPlan, Engine
from blocklift_sql.engines.dialects import DUCKDB
from blocklift_sql.inputs.file_queries import is_query, open_query
from blocklift_sql.inputs.queries import listed_columns, table_or_select
from blocklift_sql.inputs.settings import Settings
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.sources.parts import looks_like_files
from blocklift_sql.inputs.workspace import explained

log = logging.getLogger(__name__)
_FEW_ROWS = 20_000
OPTIONAL_COLUMNS = {"item": "item_id", "attribute": "attribute"}
"""The columns that votes which can't be seen may lack, each under the setting that would name it."""


class LocalEngine(Engine):
    dialect = DUCKDB

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._opened: list[Source] = []

    def open(self, value: object, role: str) -> Source:
        if self.settings.database is None and is_query(value):
            return open_query(self.workspace, str(value), role)
        self._opened.append(self.open_locally(value, role, self.settings.database))
        return self._opened[-1]

    def in_steps(self, plan: AnyPlan, steps: Callable[[Engine, AnyPlan], AnyPlan], otherwise: object = None) -> AnyPlan:
        return steps(self, plan)

    def require_steps(self, refusal: str) -> None:
        pass

    def fetch(self, graph: Graph, names: Collection[str]) -> None:
        with explained():
            try:
                for model in graph.lineage(names, self._fetched):
                    if model.materialized == "table" or model.name in names:
                        self._store(graph, model.name)
            finally:
                self.workspace.plan_briefly(False)

    def _store(self, graph: Graph, name: str) -> None:
        log.info("Computing %s", name.replace("_", " "))
        query, table = self.query(graph, name), graph.relation(name)
        with self._on_unchanged_files(query):
            self.workspace.plan_briefly(self.rows_behind(graph, name) <= _FEW_ROWS)
            made = self.workspace.connection.execute(f"create or replace table {table} as {query}")
            [(self._rows[table],)] = made.fetchall()
        self._fetched.add(name)

    @contextmanager
    def _on_unchanged_files(self, query: str) -> Iterator[None]:
        """Several steps read Parquet where it lies, and all must see the same bytes."""
        try:
            yield
        finally:
            for source in self._opened if "read_parquet(" in query else ():
                if source.require_unchanged:
                    source.require_unchanged()


class OfflineEngine(LocalEngine):
    """For a script with no database to ask: a name that is no file is a table whose columns are taken on trust."""

    def __init__(self, settings: Settings, target: Dialect | None, votes_lack: Collection[str] = ()) -> None:
        super().__init__(settings)
        self._target, self._votes_lack = (target or DUCKDB).name, votes_lack

    def open(self, value: object, role: str) -> Source:
        if not isinstance(value, str) or (looks_like_files(value) and not is_query(value)):
            return super().open(value, role)
        name, relation = table_or_select(value, role, self._target)
        lacking = (*Source.never_assumed, *(self._votes_lack if role == "votes" else ()))
        if listed := listed_columns(relation, self._target):
            lacking += tuple(name for name in OPTIONAL_COLUMNS.values() if name not in listed)
        return Source(
            name=name, relation=relation, columns={}, dialect=self._target, assumed=True, never_assumed=lacking
        )
