"""PostgreSQL's types in DuckDB's terms, with enums in their order and JSON arrays as lists."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from blocklift_sql.compiler.quoting import identifier
from blocklift_sql.compiler.templates import render
from blocklift_sql.inputs.roles import ZONED
from blocklift_sql.inputs.sources import Source

_TYPES = {
    **{"bool": "BOOLEAN", "int2": "SMALLINT", "int4": "INTEGER", "int8": "BIGINT"},
    **{"float4": "FLOAT", "float8": "DOUBLE", "numeric": "DECIMAL"},
    **{"date": "DATE", "timestamp": "TIMESTAMP", "timestamptz": ZONED},
}
_JSON_TEXT = "{0} #>> '{{}}'"
_JSON_LIST = (
    "case when jsonb_typeof({0}) = 'array' then array(select jsonb_array_elements_text({0})) "
    "else array[{0} #>> '{{}}'] end"
)


class Column(NamedTuple):
    type: str
    is_json: bool
    order: tuple[str, ...]


def column_types(cursor: Any, query: str) -> dict[str, Column]:
    columns = cursor.execute(f"select * from ({query}\n) as described limit 0", prepare=False).description
    codes = {0, *(column.type_code for column in columns)}
    known = {code: rest for code, *rest in cursor.execute(render("engines/postgres_types.sql", type_codes=codes))}
    described = {}
    for column in columns:
        name, is_array, labels = known[column.type_code]
        whole = f"DECIMAL({column.precision},0)" if name == "numeric" and column.scale == 0 else None
        kind = "VARCHAR[]" if is_array else whole or _TYPES.get(name, "VARCHAR")
        described[column.name] = Column(kind, name in ("json", "jsonb"), tuple(labels or ()))
    return described


def with_plain_values(source: Source, transaction: Callable[[], Any]) -> Source:
    with transaction() as cursor:
        described = column_types(cursor, f"select * from {source.relation} as source")

    def load(source: Source, columns: list[str]) -> Source:
        if not any(described[name].is_json for name in columns if name in described):
            return source
        picks, types = [], dict(source.columns)
        for name, column in described.items():
            sql = identifier(name)
            if column.is_json and name in columns:
                with transaction() as cursor:
                    sql, types[name] = _from_json(cursor, source.relation, sql, column.type)
            picks.append(f"{sql} as {identifier(name)}")
        relation = f"(select {', '.join(picks)} from {source.relation} as source)"
        return replace(source, relation=relation, in_database=relation, columns=types, loader=None)

    return replace(source, orders={name: column.order for name, column in described.items()}, loader=load)


def _from_json(cursor: Any, relation: str, column: str, kind: str) -> tuple[str, str]:
    """The SQL and type of a JSON column. It is a list if any of its cells is an array."""
    value = f"to_jsonb({column})"
    probe = f"select 1 from {relation} as source where jsonb_typeof({value}) = 'array' limit 1"
    if kind == "VARCHAR[]" or cursor.execute(probe, prepare=False).fetchall():
        return _JSON_LIST.format(value), "VARCHAR[]"
    return _JSON_TEXT.format(value), "VARCHAR"
