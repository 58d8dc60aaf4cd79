"""One record for each dialect. sqlglot does most of the translation; these are the gaps that it leaves."""

from dataclasses import replace

from sqlglot import exp

from blocklift_sql.compiler.dialect import Dialect, filled
from blocklift_sql.errors import InputError, listing, suggestion

_NUMBER = r"^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?$"
_DATE = r"^[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]([ T][0-9:.]+ ?(Z|UTC|[+-][0-9:]+)?)?$"


def _mend_postgres(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Explode) and isinstance(node.this, exp.GenerateSeries):
        return filled("{0}", "postgres", node.this)
    if not isinstance(node, exp.TryCast):
        return None
    # There is no try_cast, so the text is checked first.
    pattern = _DATE if node.to.is_type(*exp.DataType.TEMPORAL_TYPES) else _NUMBER
    checked = exp.Literal.string(r"^[+-]?[0-9]{1,18}$" if node.to.is_type(*exp.DataType.INTEGER_TYPES) else pattern)
    return filled(
        "case when cast({0} as text) ~ {1} then cast({0} as {2}) end", "postgres", node.this, checked, node.to
    )


def _mend_snowflake(node: exp.Expr) -> exp.Expr | None:
    """A quoted name is case-sensitive, and plain ones are stored in upper case."""
    is_plain = isinstance(node, exp.Identifier) and node.quoted and node.name.isidentifier()
    return exp.to_identifier(node.name.upper(), quoted=True) if is_plain else None


def _mend_bigquery(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.ConcatWs):
        separator, *parts = node.expressions
        return filled("array_to_string({0}, {1})", "bigquery", exp.Array(expressions=parts), separator)
    is_decimal = isinstance(node, exp.DataType) and node.is_type("decimal")
    return exp.DataType.build("bignumeric", "bigquery") if is_decimal else None


DUCKDB = Dialect(
    "duckdb", hints={"table": "MATERIALIZED ", "ephemeral": "NOT MATERIALIZED "}, has_transactions=True, is_native=True
)
POSTGRES = Dialect(
    "postgres",
    # Byte order, as in DuckDB, whatever the server's locale.
    calls={"nfc_normalize": '(normalize({0}) collate "C")', exp.Split: "string_to_array({0}, {1})"},
    mend=_mend_postgres,
    # It would otherwise copy each step into every use of its columns, which grows exponentially.
    hints={**DUCKDB.hints, "view": "MATERIALIZED "},
    stores_inner_steps=True,
    has_transactions=True,
)
DATABRICKS = Dialect(
    "databricks",
    calls={exp.TimeToUnix: "(unix_micros({0}) / 1e6)"},
    # Spark fills in ${name} from its configuration, even inside a string.
    escapes={"${": r"$\{"},
    computed_once="SELECT * FROM (\n{}\n) WHERE rand() < 2 /* Makes Spark compute this step once. */",
    comment_clauses=("COMMENT {}", "COMMENT {}"),
)
# Spark has no function to normalize text, but ships ICU. ASCII is normal already.
_ICU = "if(octet_length({0}) > length({0}), reflect('com.ibm.icu.text.Normalizer', 'compose', {0}, false), {0})"
SPARK = replace(
    DATABRICKS, name="spark", calls={**DATABRICKS.calls, "nfc_normalize": _ICU}, table_storage=" USING PARQUET"
)
TRINO = Dialect("trino", calls={"nfc_normalize": "normalize({0})"})
SNOWFLAKE = Dialect(
    "snowflake",
    calls={
        exp.TimeToUnix: "(date_part(epoch_microsecond, {0}) / 1e6)",
        exp.RegexpLike: "(regexp_instr({0}, {1}) > 0)",
        exp.TryCast: "try_cast(cast({0} as varchar) as {1})",  # It takes only text.
    },
    mend=_mend_snowflake,
    comment_clauses=("COMMENT {}", "COMMENT = {}"),
)
BIGQUERY = Dialect(
    "bigquery",
    calls={**DATABRICKS.calls, **TRINO.calls},
    mend=_mend_bigquery,
    comment_clauses=("OPTIONS (description = {})", "OPTIONS (description = {})"),
)

DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK, TRINO, SNOWFLAKE, BIGQUERY, DATABRICKS)}


def dialect_named(name: str) -> Dialect:
    if dialect := DIALECTS.get(name.lower().replace("postgresql", "postgres")):
        return dialect
    raise InputError(f"There is no dialect {name!r}.{suggestion(name, DIALECTS)} They are {listing(DIALECTS)}.")
