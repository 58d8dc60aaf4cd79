"""One record for each dialect. sqlglot does most of the translation; these are the gaps that it leaves."""

import re
from dataclasses import replace

from sqlglot import exp

from blocklift_sql.compiler.dialect import Dialect, filled
from blocklift_sql.errors import InputError, listing, suggestion

_NUMBER = r"^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?$"
_DATE = r"^[0-9]{4}-(0?[1-9]|1[0-2])-[0-3]?[0-9]([ T][0-9:.]+ ?([A-Za-z_/-]+|[+-][0-9:]+)?)?$"
_NAN = exp.Literal.string("NaN")
_ELEMENT_TYPES = {exp.Split: "varchar", exp.GenerateSeries: "bigint"}
# DuckDB's timezone({0}, {1}): from an instant to the clock of a zone, and back.
_ZONES = {
    "spark": (
        # A cast would pass through the session's clock, on which an hour comes twice.
        "convert_timezone('UTC', {0}, timestamp_ntz '1970-01-01' + unix_micros({1}) * interval '0.000001' second)",
        "try_cast(concat(cast({1} as string), ' ', {0}) as timestamp)",
    ),
    "trino": ("cast(at_timezone({1}, {0}) as timestamp(6))", "with_timezone({1}, {0})"),
    "snowflake": (
        "cast(convert_timezone({0}, {1}) as timestamp_ntz)",
        "cast(to_char(convert_timezone({0}, 'UTC', {1}), 'YYYY-MM-DD HH24:MI:SS.FF9') || ' +00:00' as timestamp_tz)",
    ),
    "bigquery": ("datetime({1}, {0})", "timestamp({1}, {0})"),
}


def _zone_change(node: exp.Expr, dialect: str) -> exp.Expr | None:
    if not (isinstance(node, exp.Anonymous) and node.name.lower() == "timezone" and len(node.expressions) == 2):
        return None
    value = node.expressions[1]
    is_clock = isinstance(value, exp.Cast) and not value.to.is_type("timestamptz")
    return filled(_ZONES[dialect][is_clock], dialect, *node.expressions)


def _java_groups(node: exp.Expr) -> exp.Expr | None:
    """In a replacement, Java writes $1 for \\1."""
    if not node.is_string or not re.search(r"\\\d", node.name):
        return None
    whole = node
    while isinstance(whole.parent, exp.DPipe):
        whole = whole.parent
    is_replacement = isinstance(whole.parent, exp.RegexpReplace) and whole.arg_key == "replacement"
    return exp.Literal.string(re.sub(r"\\(\d)", r"$\1", node.name)) if is_replacement else None


def _constant_delimiter(node: exp.Expr, spelling: str) -> exp.Expr | None:
    """An aggregate's delimiter must be a literal, which chr() is not."""
    if isinstance(node, exp.Chr) and isinstance(node.parent, exp.GroupConcat) and node.arg_key == "separator":
        return exp.Var(this=spelling.format(int(node.expressions[0].name)))
    return None


def _nan_test(node: exp.Expr, dialect: str) -> exp.Expr | None:
    """Where NaN equals nothing, not even NaN."""
    other = node.args.get("expression")
    if not (isinstance(node, exp.EQ) and isinstance(other, exp.Cast) and other.this == _NAN):
        return None
    return filled("is_nan({0})", dialect, node.this)


def _sorted_set(node: exp.Expr, dialect: str) -> exp.Expr | None:
    """Where only a query can sort an array."""
    if (
        not (isinstance(node, exp.ArraySort) and isinstance(node.this, exp.ArrayDistinct))
        or node.expression
        or node.args.get("asc")
    ):
        return None
    return filled("array(select distinct element from unnest({0}) as element order by 1)", dialect, node.this.this)


def _is_cast_to_text(node: exp.Expr | None) -> bool:
    return isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEXT_TYPES)


def _remainder_of_floats(node: exp.Expr, dialect: str, exact: str) -> exp.Expr | None:
    """Where % takes no floats, which is what a column of unknown type is read as."""
    if not isinstance(node, exp.Mod) or not any(cast.to.is_type("double") for cast in node.find_all(exp.Cast)):
        return None
    left, right = (filled(exact, dialect, side) for side in (node.this, node.expression))
    return filled("cast(mod({0}, nullif({1}, 0)) as {2})", dialect, left, right, exp.DataType.build("double"))


def _mend_spark(node: exp.Expr) -> exp.Expr | None:
    return _zone_change(node, "spark") or _java_groups(node)


def _mend_trino(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.RegexpReplace):
        node.set("modifiers", None)  # It always replaces every match.
    if _is_cast_to_text(node) and isinstance(node.this, exp.Column) and node.this.this.quoted:
        # A user's column may be a double, and a cast would write 1990 as 1.99E3.
        as_written = "regexp_replace(nullif(format('%s', {0}), 'null'), '[.]0$')"
        return filled(f"if(typeof({{0}}) in ('double', 'real'), {as_written}, {{1}})", "trino", node.this, node)
    return (
        _zone_change(node, "trino")
        or _java_groups(node)
        or _nan_test(node, "trino")
        or _constant_delimiter(node, r"U&'\{:04X}'")
    )


def _mend_postgres(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Alias) and node.alias == "reason":
        # The labels in it would change its released collation, which can't be done under a user's own view.
        return filled('({0}) collate "default" as reason', "postgres", node.this)
    if isinstance(node, exp.Like) and node.expression.name in (" %", "% "):
        # Our test for outer spaces must run on any column, and LIKE refuses a collation that ignores case.
        node.set("this", filled('({0} collate "C")', "postgres", node.this))
    if isinstance(node, exp.Group) and node.args.get("all") and isinstance(node.parent, exp.Select):
        places = [place for place, column in enumerate(node.parent.selects, 1) if not column.find(exp.AggFunc)]
        return exp.Group(expressions=[exp.Literal.number(place) for place in places] or [exp.Tuple()])
    if isinstance(node, exp.Explode) and isinstance(node.this, exp.GenerateSeries):
        return filled("{0}", "postgres", node.this)
    if isinstance(node, exp.JSONExtract | exp.JSONExtractScalar):
        node.set("this", exp.cast(node.this, "json"))  # An object is read as text.
    # These would give an instant, which prints in the session's zone.
    if isinstance(node, exp.TimestampTrunc | exp.DateTrunc) or (
        isinstance(node, exp.StrToTime) and "%z" not in node.args["format"].name.lower()
    ):
        return filled("cast({0} as timestamp)", "postgres", node)
    if not isinstance(node, exp.TryCast):
        # A plain cast to numeric would keep only 15 digits.
        return _sorted_set(node, "postgres") or _remainder_of_floats(
            node, "postgres", "cast(cast({0} as text) as numeric)"
        )
    # There is no try_cast, so the text is checked first.
    pattern = _DATE if node.to.is_type(*exp.DataType.TEMPORAL_TYPES) else _NUMBER
    checked = exp.Literal.string(r"^[+-]?[0-9]{1,18}$" if node.to.is_type(*exp.DataType.INTEGER_TYPES) else pattern)
    return filled(
        "case when cast({0} as text) ~ {1} then cast({0} as {2}) end", "postgres", node.this, checked, node.to
    )


def _flattened(node: exp.Explode) -> exp.Expr | None:
    """A query's only unnest is a plain join, where sqlglot would pair every element with every place."""
    query = node.parent_select
    if query is None or query.is_star or sum(bool(column.find(exp.Explode)) for column in query.selects) > 1:
        return None
    name = exp.TableAlias(this=exp.to_identifier("flattened"), columns=[exp.to_identifier("value")])
    rows = exp.Unnest(expressions=[node.this], alias=name)
    query.join(rows, join_type="cross", copy=False) if query.args.get("from_") else query.from_(rows, copy=False)
    # It gives a VARIANT, which would keep its quotes and sort apart from plain values.
    value, kind = exp.column("value", "flattened"), _ELEMENT_TYPES.get(type(node.this))
    return exp.cast(value, kind) if kind else value


def _mend_snowflake(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Explode):
        return _flattened(node)
    if isinstance(node, exp.Identifier) and node.quoted and node.name.isidentifier():
        # A quoted name is case-sensitive, and plain ones are stored in upper case.
        return exp.to_identifier(node.name.upper(), quoted=True)
    if isinstance(node, exp.RegexpReplace):
        node.set("modifiers", None)  # It always replaces every match, and would take them for a position.
    if isinstance(node, exp.GroupConcat):
        return filled("nullif({0}, '')", "snowflake", node)  # Of only NULLs, it gives ''.
    if isinstance(node, exp.ConcatWs):
        # Its own doesn't skip NULLs.
        separator, *parts = node.expressions
        joined = " || ".join(f"coalesce({{0}} || ({{{place}}}), '')" for place in range(1, len(parts) + 1))
        return filled(f"substr({joined}, length({{0}}) + 1)", "snowflake", separator, *parts)
    if isinstance(node, exp.Trim):
        node.set("this", exp.cast(node.this, "varchar"))  # Snowflake would do so itself, but fakesnow needs it said.
    return _zone_change(node, "snowflake") or _constant_delimiter(node, r"'\x{:02x}'")


def _mend_bigquery(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.ConcatWs):
        separator, *parts = node.expressions
        return filled("array_to_string({0}, {1})", "bigquery", exp.Array(expressions=parts), separator)
    if isinstance(node, exp.RegexpReplace):
        node.set("modifiers", None)  # It always replaces every match.
    if isinstance(node, exp.Select) and node.args.get("having") and not node.args.get("group"):
        # HAVING needs an aggregate among the columns.
        first = node.selects[0].unalias()
        first.replace(filled("if(count(*) >= 0, {0}, null)", "bigquery", first))
    if isinstance(node, exp.Cast) and node.to.is_type("decimal"):
        node.set("to", exp.DataType.build("bignumeric", "bigquery"))
    if isinstance(node, exp.TryCast) and node.to.is_type("timestamp", "timestampntz", "timestamptz"):
        with_seconds = r"regexp_replace(cast({0} as string), r'^([^:]*:[0-9][0-9])($|[^:])', r'\1:00\2')"
        node.set("this", filled(with_seconds, "bigquery", node.this))
    return (
        _zone_change(node, "bigquery")
        or _nan_test(node, "bigquery")
        or _sorted_set(node, "bigquery")
        or _remainder_of_floats(node, "bigquery", "cast({0} as bignumeric)")
        or _constant_delimiter(node, r"'\x{:02x}'")
    )


DUCKDB = Dialect(
    "duckdb", hints={"table": "MATERIALIZED ", "ephemeral": "NOT MATERIALIZED "}, has_transactions=True, is_native=True
)
POSTGRES = Dialect(
    "postgres",
    # Byte order, as in DuckDB, whatever the server's locale.
    calls={
        "nfc_normalize": '(normalize({0}) collate "C")',
        exp.Split: "string_to_array({0}, {1})",
        "list_extract": "({0})[case when {1} < 0 then cardinality({0}) + 1 + {1} else {1} end]",
    },
    mend=_mend_postgres,
    to_places="cast(round(cast({1} as numeric), {0}) as text)",
    # It would otherwise copy each step into every use of its columns, which grows exponentially.
    hints={**DUCKDB.hints, "view": "MATERIALIZED "},
    stores_inner_steps=True,
    has_transactions=True,
    # Compiling the long formulas costs more than running them, and the planner can't size the steps between them:
    # it would sort all the votes where a small hash table does.
    switched_off=("jit", "enable_nestloop", "enable_sort"),
)
DATABRICKS = Dialect(
    "databricks",
    # With ANSI mode off, a cast that fails is only NULL.
    calls={
        exp.TimeToUnix: "(unix_micros({0}) / 1e6)",
        "error": "raise_error({0})",
        "list_extract": "try_element_at({0}, cast({1} as int))",
    },
    mend=_mend_spark,
    to_places="replace(format_number({1}, {0}), ',', '')",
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
TRINO = Dialect(
    "trino",
    calls={"nfc_normalize": "normalize({0})", "list_extract": "element_at({0}, {1})", "strlen": "length(to_utf8({0}))"},
    mend=_mend_trino,
    # format follows the session's locale, and spells out a NULL.
    to_places="if({1} is not null, replace(format('%.' || cast({0} as varchar) || 'f', {1}), ',', '.'))",
    always_materializes=True,
)
SNOWFLAKE = Dialect(
    "snowflake",
    calls={
        exp.TimeToUnix: "(date_part(epoch_microsecond, {0}) / 1e6)",
        exp.RegexpLike: "(regexp_instr({0}, {1}) > 0)",
        exp.TryCast: "try_cast(cast({0} as varchar) as {1})",  # It takes only text.
        "list_extract": "cast(get({0}, iff({1} < 0, array_size({0}) + {1}, {1} - 1)) as varchar)",
    },
    mend=_mend_snowflake,
    to_places="case {0} "
    + "".join(f"when {places} then cast(cast({{1}} as decimal(38, {places})) as varchar) " for places in range(8))
    + "end",
    comment_clauses=("COMMENT {}", "COMMENT = {}"),
    copies_grants=True,
)
BIGQUERY = Dialect(
    "bigquery",
    calls={
        exp.TimeToUnix: DATABRICKS.calls[exp.TimeToUnix],
        exp.SplitPart: "coalesce(split({0}, {1})[safe_ordinal({2})], '')",
        "nfc_normalize": "normalize({0})",
        "strlen": "byte_length({0})",
        "list_extract": "({0})[safe_ordinal(if({1} < 0, array_length({0}) + 1 + {1}, {1}))]",
    },
    mend=_mend_bigquery,
    to_places="format('%.*f', {0}, {1})",
    has_default_schema=False,
    comment_clauses=("OPTIONS (description = {})", "OPTIONS (description = {})"),
)

DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK, TRINO, SNOWFLAKE, BIGQUERY, DATABRICKS)}


def dialect_named(name: str) -> Dialect:
    if dialect := DIALECTS.get(name.lower().replace("postgresql", "postgres")):
        return dialect
    raise InputError(f"There is no dialect {name!r}.{suggestion(name, DIALECTS)} They are {listing(DIALECTS)}.")
