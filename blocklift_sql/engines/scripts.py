"""The statements of a printed script. It can't look at the schema as it is written, so it looks as it runs."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from blocklift_sql.compiler.quoting import literal
from blocklift_sql.compiler.templates import render
from blocklift_sql.engines.catalog import MACROS, Catalog, Published
from blocklift_sql.engines.ownership import mark

_TAKEN = " exists, and this version of blocklift did not make it. Nothing was changed. Choose another schema."
_BAD_INPUT = "Nothing was changed, because the input has an error. "


def statements(catalog: Catalog) -> list[str]:
    script = {"duckdb": _duckdb, "postgres": _postgres}.get(catalog.dialect.name, _unguarded)
    # Tables and views have different names, because most engines can't drop a thing without knowing its kind.
    body = [f"CREATE SCHEMA IF NOT EXISTS {catalog.qualified()}", *script(catalog, _objects(catalog))]
    return ["BEGIN", *body, "COMMIT"] if catalog.dialect.has_transactions else body


def _objects(catalog: Catalog) -> list[Published]:
    return catalog.objects("_stored" if catalog.materialize else "_live")


def _unguarded(catalog: Catalog, objects: list[Published]) -> list[str]:
    kept = [*catalog.plan.stored, *catalog.plan.tables]
    return [
        *(f"DROP TABLE IF EXISTS {catalog.qualified(made.name)}" for made in objects if made.kind == "TABLE"),
        *(_titled(made, ";\n".join(catalog.create(made))) for made in objects),
        *(f"DROP TABLE {catalog.qualified(made.name)}" for made in objects if made.model not in kept),
    ]


def _duckdb(catalog: Catalog, objects: list[Published]) -> list[str]:
    plan, new = catalog.plan, [made.name for made in objects]
    others = {made.name: made.kind for made in _objects(replace(catalog, materialize=not catalog.materialize))}
    others |= dict.fromkeys(map(plan.published_name, plan.every_table()), "VIEW")
    stale = {name: kind for name, kind in others.items() if name not in new}
    taken = (
        f"CASE WHEN kind = 'MACRO' THEN lower(name) IN {_listed(MACROS)} AND NOT {_is_marked('macro')}\n"
        f"ELSE lower(name) IN {_listed([*new, *stale])} AND NOT {_is_marked(plan.name)} END"
    )
    return [
        "SET VARIABLE blocklift_search_path = current_setting('search_path')",
        f"SET search_path = {literal(catalog.qualified())}",
        f"SET VARIABLE blocklift_guard = (SELECT max(error(name || {literal(_TAKEN)})) FROM (\n"
        f"{render('engines/duckdb_objects.sql')}\n) WHERE {taken})",
        *_unguarded(catalog, objects),
        *(f"DROP {kind} IF EXISTS {catalog.qualified(name)}" for name, kind in stale.items()),
        ";\n".join(catalog.create_macros()),
        *[f"SET VARIABLE blocklift_guard = (SELECT max(error({literal(_BAD_INPUT)} || message)) {_errors(catalog)})"]
        * catalog.materialize,
        "SET search_path = getvariable('blocklift_search_path')",
    ]


def refusing_macros(names: Iterable[str], schema: str, owner: str) -> str:
    """A DuckDB statement that fails if one of these macros is somebody else's."""
    return (
        f"SET VARIABLE blocklift_guard = (SELECT max(error(function_name || {literal(_TAKEN)}))\n"
        f"FROM duckdb_functions() WHERE database_name = current_database()\n"
        f"AND lower(schema_name) = lower({literal(schema)}) AND lower(function_name) IN {_listed(names)}\n"
        f"AND NOT {_is_marked(owner)})"
    )


def _postgres(catalog: Catalog, objects: list[Published]) -> list[str]:
    owner, new = catalog.plan.name, _listed(made.name for made in objects)
    existing = f"FROM (\n{render('engines/postgres_objects.sql', schema=catalog.schema)}\n) AS existing"
    schema, ours = literal(catalog.schema), _is_marked(owner)
    aside = "'blocklift_' || md5(old.name)"
    return [
        _for_each(
            f"SELECT name {existing} WHERE name IN {new} AND NOT {ours}", _raise(f"old.name || {literal(_TAKEN)}")
        ),
        # The old views read these until each is replaced, and so keep their grants and dependents.
        _for_each(
            f"SELECT name, kind {existing} WHERE name IN {new} AND starts_with(name, 'blocklift_')",
            f"EXECUTE format('ALTER %s %I.%I RENAME TO %I', old.kind, {schema}, old.name, {aside})",
        ),
        *(_titled(made, _replacing_in_postgres(catalog, made)) for made in objects),
        _for_each(
            f"SELECT kind, string_agg(format('%I.%I', {schema}, name), ', ') AS names {existing}\n"
            f"WHERE name NOT IN {new} AND {ours} GROUP BY kind ORDER BY kind DESC",
            "EXECUTE format('DROP %s %s', old.kind, old.names)",
        ),
        *[_for_each(f"SELECT message {_errors(catalog)}", _raise(f"{literal(_BAD_INPUT)} || old.message"))]
        * catalog.materialize,
    ]


def _replacing_in_postgres(catalog: Catalog, made: Published) -> str:
    """A view whose columns can't be changed in place is made anew, and its grants are given again."""
    create, *comments = catalog.create(made)
    if made.columns:
        view = catalog.qualified(made.name)
        grants = render("engines/postgres_grants.sql", relation=view)
        create = _block(
            f"DECLARE grants text;\nBEGIN LOOP BEGIN\n{create};\nEXIT;\nEXCEPTION WHEN invalid_table_definition THEN\n"
            f"grants := (SELECT string_agg(statement, '; ') FROM (\n{grants}\n) AS held);\nDROP VIEW {view};\n"
            "END; END LOOP;\nIF grants IS NOT NULL THEN EXECUTE grants; END IF;\nEND"
        )
    return ";\n".join([create, *comments])


def _for_each(query: str, action: str) -> str:
    return _block(f"DECLARE old record;\nBEGIN FOR old IN {query}\nLOOP {action}; END LOOP; END")


def _raise(message: str) -> str:
    return f"RAISE EXCEPTION '%', {message}"


def _block(code: str) -> str:
    """Users' labels are inside, and none may end the quotation."""
    quote = next(quote for number in count() if (quote := f"$blocklift{number or ''}$") not in code)
    return f"DO {quote}\n{code}\n{quote}"


def _errors(catalog: Catalog) -> str:
    return f"FROM {catalog.qualified(catalog.plan.published_name('checks'))} WHERE severity = 'error'"


def _is_marked(owner: str) -> str:
    return f"coalesce(comment, '') LIKE {literal('%' + mark(owner))}"


def _listed(names: Iterable[str]) -> str:
    return f"({', '.join(map(literal, names))})"


def _titled(made: Published, sql: str) -> str:
    return f"-- {made.name}: {made.comment}\n{sql}"
