"""The statements that `views` runs, as a script for any dialect, or its models as a listing to read."""

import os
from contextlib import closing, suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from blocklift_sql.analyses.registry import EVERY_SETTINGS, choose
from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import open_engine, running, scripts
from blocklift_sql.engines.catalog import Catalog
from blocklift_sql.engines.dialects import dialect_named
from blocklift_sql.engines.local import OPTIONAL_COLUMNS, OfflineEngine
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.settings import with_settings
from blocklift_sql.inputs.sources import Source
from blocklift_sql.publishing.dbt import with_table_names, write_dbt
from blocklift_sql.publishing.dbt_project import Folder
from blocklift_sql.publishing.placements import as_table, in_place, in_schema, require_no_secret
from blocklift_sql.suggestions.offers import offering_calls


@with_settings(*EVERY_SETTINGS)
@offering_calls
def sql(
    source: object = None,
    *,
    dialect: str | None = None,
    listing: bool = False,
    dbt: str | os.PathLike[str] | None = None,
    name: str | None = None,
    schema: str | None = None,
    materialize: bool = False,
    of: str = "audit",
    **settings: Any,
) -> str:
    """A script that creates the result views or, with `listing`, every model once for a person to review.

    With `dbt`, the same models are also written into that folder, and `name` begins each one's name. `schema` is by
    default blocklift, or in a dbt project its own. The dialect is that of `database` unless one is named. Nothing is
    run, and the data is not checked.
    """
    analysis, chosen = choose(of, source, settings, runs_queries=False)
    analysis.require_views()
    require_no_secret(chosen)
    if name is not None and dbt is None:
        raise InputError("name is for dbt models. Add --dbt DIR, or give the views a --schema of their own.")
    folder = None if dbt is None else Folder(Path(dbt), analysis.name, name)
    home, named = schema or "blocklift", dialect_named(dialect) if dialect else None
    engine = OfflineEngine(chosen, named) if chosen.database is None else open_engine(chosen)
    target = named or engine.dialect

    def place(opened: Source, columns: list[str]) -> Source:
        placed = locate(opened.load(columns))
        return placed if target.has_default_schema or dbt is not None else in_schema(placed, home)

    def locate(loaded: Source) -> Source:
        if loaded.stands_alone or loaded.assumed:
            return loaded
        if target.is_native or loaded.in_database:
            return in_place(loaded, chosen.database, True)
        return as_table(loaded, target.name)

    with running(engine), closing(engine.workspace):
        engine.settings, calls = with_table_names(chosen, (target if chosen.database is None else engine.dialect).name)
        if calls and dbt is None:
            raise InputError(f"Only dbt can resolve {next(iter(calls.values()))}. Add --dbt DIR, or name the table.")
        plan = analysis.planned(engine, engine.settings, place).published()
        if dbt is not None:
            engine.warn_of_storing(plan)
    catalog = Catalog(plan, target, home, materialize)
    if folder:
        catalogs: dict[tuple[str, ...], Catalog] = {(): catalog}
        for lacking in _may_lack(plan):
            lesser = OfflineEngine(engine.settings, named, lacking)
            with closing(lesser.workspace), suppress(InputError):  # The settings may need the column.
                catalogs[lacking] = replace(catalog, plan=analysis.planned(lesser, lesser.settings, place).published())
        write_dbt(catalogs, folder, calls, schema)
    return (
        _listing(plan, target)
        if listing
        else _script(replace(catalog, materialize=materialize or catalog.needs_tables))
    )


def _may_lack(plan: Plan) -> list[tuple[str, ...]]:
    """Each set of optional columns that the plan reads from unseen votes, though no setting names them."""
    if "votes" not in plan.sources or not plan.context.sources.votes.assumed or "items" in plan.sources:
        return []
    unnamed = [column for setting, column in OPTIONAL_COLUMNS.items() if not plan.context.settings.stated(setting)]
    return [columns for size in (1, 2) for columns in combinations(unnamed, size)]


def _listing(plan: Plan, dialect: Dialect) -> str:
    models = plan.lineage(plan.tables)
    heading = f"-- blocklift-sql: the {len(models)} steps of the {plan.name}, each after those that it reads.\n"
    return heading + "".join(
        f"\n-- ==== {plan.relation(model.name)}: {f'sql/{model.file}' if model.file else 'a source'} ====\n"
        f"{dialect.translate(model, pretty=True)};\n"
        for model in models
    )


def _script(catalog: Catalog) -> str:
    dialect = catalog.dialect
    heading = f"-- blocklift-sql: the {catalog.plan.name} as {dialect.name} views. To read it, use `sql --listing`.\n"
    if catalog.materialize:
        heading += "-- The views read stored tables. Run this script again to refresh them.\n"
    return heading + "\n" + scripts.printed(scripts.script(catalog), dialect)
