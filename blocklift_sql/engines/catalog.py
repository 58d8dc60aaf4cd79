"""The views and tables that publish a plan in one schema, and the statements that create and replace them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from blocklift_sql.compiler.dialect import Dialect
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.compiler.quoting import identifier, literal
from blocklift_sql.compiler.statements import Statements
from blocklift_sql.compiler.templates import render
from blocklift_sql.engines.ownership import Existing, mark
from blocklift_sql.errors import InputError

MACROS = ("lift", "lift_tier", "odds_ratio", "wilson_high", "wilson_low")


@dataclass(frozen=True)
class Published:
    name: str
    kind: str
    """VIEW or TABLE."""
    model: str
    query: str
    comment: str
    columns: Mapping[str, str] = field(default_factory=dict)
    """Each column's comment. Only result views have them."""


@dataclass(frozen=True)
class Catalog:
    plan: Plan
    dialect: Dialect
    schema: str
    materialize: bool
    database: tuple[str, ...] = ()

    @property
    def needs_tables(self) -> bool:
        return self.dialect.always_materializes or (self.plan.needs_tables and not self.dialect.hints)

    def qualified(self, *name: str) -> str:
        """An object's name or, with none, the schema's."""
        return ".".join(self.dialect.spell(identifier(part)) for part in (*self.database, self.schema, *name))

    def objects(self, suffix: str = "") -> list[Published]:
        """Inner objects first. A live result is one query over the sources, or over one inner view, because an
        engine would run a view again for each step that reads it."""
        plan, statements = self.plan, Statements(self.plan, self.dialect, pretty=True)
        inner = list(plan.stored if self.materialize else plan.stored[:1])
        if self.needs_tables:
            steps = (model.name for model in plan.lineage(inner) if model.materialized == "table")
            inner += [name for name in steps if name not in plan.personal]
        stored: dict[str, str] = {}
        objects = []
        for model in (model.name for model in plan.lineage(inner) if model.name in inner):
            name = f"blocklift_{plan.name}_{model}{suffix}"
            comment = f"A step behind the {plan.name} views, which may change. {mark(plan.name)}"
            query = statements.query(model, stored)
            objects.append(Published(name, "TABLE" if self.materialize else "VIEW", model, query, comment))
            # DuckDB looks in a view's own schema first, and can't tell a schema from a file of the same name.
            stored[model] = identifier(name) if self.dialect.is_native else self.qualified(name)
        for table in plan.tables:
            about, columns = plan.describe(table)
            query, comment = statements.query(table, stored), f"{about} {mark(plan.name)}"
            objects.append(Published(plan.published_name(table), "VIEW", table, query, comment, columns))
        return objects

    def create(self, made: Published) -> Iterator[str]:
        """Statements that create an object, or replace a view, with its comments."""
        name, spell = self.qualified(made.name), self.dialect.spell
        comment = spell(literal(made.comment))
        columns = {spell(identifier(column)): spell(literal(text)) for column, text in made.columns.items()}
        head = f"CREATE OR REPLACE VIEW {name}" if made.kind == "VIEW" else f"CREATE TABLE {name}"
        if not self.dialect.comment_clauses:
            yield f"{head} AS\n{made.query}"
            yield f"COMMENT ON {made.kind} {name} IS {comment}"
            yield from (f"COMMENT ON COLUMN {name}.{column} IS {text}" for column, text in columns.items())
            return
        column_note, own_note = self.dialect.comment_clauses
        listed = ",".join(f"\n  {column} {column_note.format(text)}" for column, text in columns.items())
        details = f" ({listed}\n)" if listed else self.dialect.table_storage if made.kind == "TABLE" else ""
        yield f"{head}{details} {own_note.format(comment)} AS\n{made.query}"

    def create_macros(self) -> Iterator[str]:
        """Statements for the DuckDB schema that is in use."""
        yield render("engines/duckdb_macros.sql").rstrip(";")
        yield from (f"COMMENT ON MACRO {name} IS {literal(mark('macro'))}" for name in MACROS)

    def replacing(self, existing: Iterable[Existing]) -> tuple[list[Published], list[str]]:
        """The objects to create, and the statements that then drop what is left of the old ones. New inner objects
        get new names, so old views stay whole until each is replaced, and keep their grants and dependents."""
        found, owner = {item.name.lower(): item for item in existing}, self.plan.name
        taken = {name.rpartition("_")[2] for name in found if name.startswith(f"blocklift_{owner}_")}
        objects = self.objects(next(f"_{number}" for number in count(1) if str(number) not in taken))
        for made in objects:
            if (old := found.pop(made.name, None)) and old.owner != owner:
                raise self.refusal(old.name)
        stale = [old for old in found.values() if old.owner == owner]
        stale.sort(key=lambda old: (old.kind != "VIEW", old.name.startswith("blocklift_")))
        return objects, [f"DROP {old.kind} {self.qualified(old.name)}" for old in stale]

    def refusal(self, name: str) -> InputError:
        return InputError(
            f"{self.qualified(name)} exists, and blocklift did not make it. Nothing was changed. "
            "Choose another schema, or rename that object."
        )
