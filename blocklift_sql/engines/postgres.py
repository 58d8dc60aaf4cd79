"""PostgreSQL. An analysis is read-only, so it needs no right but SELECT and leaves nothing behind."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from blocklift_sql.compiler.quoting import literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.engines.catalog import Catalog
from blocklift_sql.engines.dialects import POSTGRES
from blocklift_sql.engines.ownership import Existing
from blocklift_sql.engines.postgres_types import column_types, with_plain_values
from blocklift_sql.engines.remote import RemoteEngine
from blocklift_sql.errors import InputError, import_extra
from blocklift_sql.inputs.settings import Settings
from blocklift_sql.inputs.sources import Source

psycopg = import_extra("psycopg", "postgres")

# Compiling the long formulas costs more than running them, and the planner can't size the steps between them:
# it would sort all the votes where a small hash table does.
_FOR_ONE_TRANSACTION = (
    "set transaction read only; set local jit = off; set local enable_nestloop = off; set local enable_sort = off; "
    "set local extra_float_digits = 3; set local standard_conforming_strings = on; set local datestyle = iso"
)


class PostgresEngine(RemoteEngine):
    dialect = POSTGRES
    row_as_json = "cast(row_to_json(result) as text)"

    def __init__(self, settings: Settings) -> None:
        self._is_ours = isinstance(settings.database, str)
        self.connection: Any = _connect(settings.database) if self._is_ours else settings.database
        super().__init__(settings)

    @contextmanager
    def transaction(self, keep: bool = False) -> Iterator[Any]:
        """A cursor in a transaction, or in a savepoint of the user's, that is undone unless `keep`."""
        try:
            with (
                self.connection.transaction(force_rollback=not keep),
                psycopg.Cursor(self.connection, row_factory=psycopg.rows.tuple_row) as cursor,
            ):
                if not keep:
                    cursor.execute(f"{_FOR_ONE_TRANSACTION}; set local timezone = {literal(self.time_zone)}")
                yield cursor
        except psycopg.Error as error:
            details = [error.diag.message_primary or str(error), error.diag.message_detail]
            raise InputError(f"PostgreSQL says: {'. '.join(filter(None, details))}.") from None

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        # A transaction that the user has begun keeps its own isolation level.
        if self.connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            yield False
            return
        with self.transaction() as cursor:
            cursor.execute("set transaction isolation level repeatable read")
            yield True

    def exact_text(self, sql: str) -> str:
        return f'({super().exact_text(sql)} collate "C")'

    def describe(self, query: str) -> dict[str, str]:
        with self.transaction() as cursor:
            return {name: column.type for name, column in column_types(cursor, query).items()}

    def open(self, value: object, role: str) -> Source:
        source = super().open(value, role)
        return with_plain_values(source, self.transaction) if source.dialect == self.dialect.name else source

    def rows(self, statement: str) -> list[tuple[str, ...]]:
        with self.transaction() as cursor:
            return list(cursor.execute(statement, prepare=False))

    def install(self, catalog: Catalog) -> bool:
        with self.transaction(keep=True) as cursor:
            # Creating a schema takes a right that its owner may lack, even with IF NOT EXISTS.
            if not cursor.execute(f"select 1 from pg_namespace where nspname = {literal(catalog.schema)}").fetchall():
                cursor.execute(f"CREATE SCHEMA {catalog.qualified()}")
            existing = cursor.execute(render("engines/postgres_objects.sql", schema=catalog.schema)).fetchall()
            objects, drops = catalog.replacing(Existing(*row) for row in existing)
            for made in objects:
                statements = ";\n".join(catalog.create(made))
                try:
                    with self.connection.transaction():
                        cursor.execute(statements)
                except psycopg.errors.InvalidTableDefinition:  # The view's columns can't be changed in place.
                    view = catalog.qualified(made.name)
                    grants = cursor.execute(render("engines/postgres_grants.sql", relation=view)).fetchall()
                    cursor.execute(";\n".join([f"DROP VIEW {view}", statements, *(grant for (grant,) in grants)]))
            for statement in drops:
                cursor.execute(statement)
        return True

    def release(self) -> None:
        if self._is_ours:
            self.connection.close()


def _connect(url: str) -> Any:
    url = re.sub(r"^(postgres(?:ql)?)\+\w+", r"\1", url)
    try:
        password = psycopg.conninfo.conninfo_to_dict(url).get("password")
    except psycopg.Error:
        password = None
        url = ""
    # libpq quotes the part that it can't read, and a stray @ or / makes part of a password the host or port.
    login = re.match(r"\w+://(.*)@", url)
    if not url or (login and re.search("[@/]", login[1])):
        raise InputError(
            "database is not a valid PostgreSQL URL. Write postgresql://user@host/name, with the password in "
            "PGPASSWORD or percent-encoded."
        )
    try:
        return psycopg.connect(url, autocommit=True, client_encoding="utf8")
    except psycopg.Error as error:
        cause = " ".join(unquote(str(error)).split())
    raise InputError(f"Can't connect to PostgreSQL: {cause.replace(password, '***') if password else cause}")
