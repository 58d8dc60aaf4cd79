"""What every analysis returns."""

import html
import importlib
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import InputError, import_extra, listing, suggestion
from blocklift_sql.inputs.mentioned_files import files_at, mentioned_paths
from blocklift_sql.output.files import write_tables
from blocklift_sql.output.rows import records
from blocklift_sql.output.text import paragraph

if TYPE_CHECKING:  # Altair is an extra.
    from blocklift_sql.output.charts import Chart


class Table:
    """A result table, as an attribute of its result."""

    def __init__(self, about: str) -> None:
        self.__doc__ = about

    def __set_name__(self, owner: type["Result"], name: str) -> None:
        self._name = name

    def __get__(self, result: "Result | None", owner: type["Result"]) -> duckdb.DuckDBPyRelation:
        return self if result is None else result.table(self._name)  # type: ignore[return-value]


class Result:
    """Result tables, each a DuckDB relation with its rows in a fixed order, computed when first asked for."""

    checks = Table("One row per fact about the input.")

    def __init__(self, engine: Engine, plan: Plan, summarize: Callable[[Any], str]) -> None:
        self._engine, self._summarize = engine, summarize
        self.plan, self.settings = plan, engine.settings
        self._mentioned = mentioned_paths(self.settings, engine.workspace.connection)
        self.command: str | None = None
        """What reproduces the result, where its settings don't."""

    @property
    def tables(self) -> list[str]:
        """The names of the result tables."""
        return list(self.plan.tables)

    @property
    def input_files(self) -> list[Path]:
        """The local files that were read, which no output may replace."""
        return [*(file for source in self.plan.sources.values() for file in source.files), *files_at(self._mentioned)]

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        """The result table of this name."""
        if name not in self.tables:
            hint = suggestion(name, self.tables)
            raise InputError(f"There is no table {name!r}.{hint} The tables are {listing(self.tables)}.")
        relation = self._engine.table(self.plan, name).order(self.plan.tables[name])
        # A relation outlives its result in `audit(...).findings.df()`, and needs the database under it.
        weakref.finalize(relation, id, self._engine.workspace)
        return relation

    def summary(self) -> str:
        """The main results in words, 80 columns wide."""
        heading = "\n".join([*paragraph(self.settings.title), "", ""]) if self.settings.title else ""
        return heading + self._summarize(self)

    def write(self, folder: str | os.PathLike[str], format: str = "parquet") -> list[Path]:
        """Write every table into a folder, as parquet, csv, json, markdown or table."""
        return write_tables({name: self.table(name) for name in self.tables}, Path(folder), format, self.input_files)

    def report(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML file that works offline. Needs the extra `report`."""
        path, facts = Path(path).expanduser(), {"command": self.command, "checks": records(self.checks)}
        pages().write_report(self.plan.name, self._content(), self.settings, path, self.input_files, **facts)
        return path

    @property
    def charts(self) -> "dict[str, Chart]":
        """The report's charts by name, as Altair objects to restyle or save. Needs the extra `report`."""
        return dict(pages().charts(self._content()))

    def _content(self) -> object:
        return importlib.import_module(f"blocklift_sql.analyses.{self.plan.name}.report").Content(self)

    def close(self) -> None:
        """Free the memory and scratch files now, rather than when the result is dropped."""
        self._engine.workspace.close()

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        # The class keeps a notebook from reading labels with dollar signs as mathematics.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(self.summary())}</pre>'


def pages() -> Any:
    return import_extra("blocklift_sql.output.page", "report")
