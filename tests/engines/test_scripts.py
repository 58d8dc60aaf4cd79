"""Scripts for other dialects, as they are parsed."""

import itertools
import re

import pytest
import sqlglot
from sqlglot import TokenType, exp

import blocklift_sql as bl
from blocklift_sql.engines.dialects import SNOWFLAKE
from tests.engines import cases
from tests.engines.warehouses import statements_of
from tests.support import TINY

# Each dialect's own functions that the scripts may call. sqlglot passes on any name that it doesn't know.
COMMON = (
    "abs array_agg avg cast chr coalesce count exp floor lag length ln lower max md5 min nullif power rank replace "
    "regexp_replace row_number split sqrt substr substring sum translate trim "
    "dense_rank first_value lpad ltrim sign concat round variance lead date_trunc"
)
FUNCTIONS = {
    "trino": "array array_except array_join array_max array_min cardinality concat concat_ws greatest if least listagg "
    "normalize sequence to_hex to_unixtime to_utf8 truncate try_cast unnest year "
    "at_timezone regexp_like strpos timestamp with_timezone format is_nan split_part typeof bool_and bool_or "
    "array_distinct array_sort date_diff filter element_at",
    "snowflake": "array array_generate_range array_size array_to_string concat_ws date_part flatten greatest "
    "greatest_ignore_nulls iff least_ignore_nulls listagg regexp_instr table trunc try_cast year "
    "charindex convert_timezone to_char split_part booland_agg boolor_agg "
    "array_compact array_distinct array_sort datediff filter get octet_length",
    "bigquery": "acos array_length array_to_string extract generate_array greatest if least mod normalize safe_cast "
    "string_agg struct to_hex trunc unix_micros unnest datetime instr regexp_contains timestamp "
    "format is_nan safe_ordinal logical_and logical_or array date_diff week byte_length",
    "databricks": "array array_join concat concat_ws explode greatest least listagg rand sequence size try_cast "
    "unix_micros year convert_timezone locate raise_error regexp_like split_part bool_and bool_or "
    "array_compact array_distinct array_sort datediff filter try_element_at format_number trunc octet_length",
}


def called(script, dialect):
    statements = [statement for statement in sqlglot.parse(script, dialect) if statement]
    assert not any(isinstance(statement, exp.Command) for statement in statements), "Not understood by sqlglot"
    aliases = {alias.name.lower() for statement in statements for alias in statement.find_all(exp.TableAlias)}
    names = {
        name.text.lower()
        for name, after in itertools.pairwise(sqlglot.tokenize(script, dialect))
        if after.token_type == TokenType.L_PAREN and after.start == name.end + 1 and name.text.isidentifier()
    }
    return names - aliases - {"decimal"}


@pytest.mark.engines
@pytest.mark.parametrize("dialect", FUNCTIONS)
@pytest.mark.parametrize(("of", "case"), [*(("audit", case) for case in [*cases.AUDITS, cases.budget]), *cases.OTHERS])
def test_a_generated_script_parses_and_calls_only_its_dialects_functions(duck, of, case, dialect):
    tables, settings = case()
    script = bl.sql(**duck.put(tables), **settings, database=duck.database, dialect=dialect, materialize=True, of=of)
    assert called(script, dialect) - {*COMMON.split(), *FUNCTIONS[dialect].split()} == set()


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("string_agg(a, chr(31) order by a)", r"nullif(listagg(a, '\x1f') WITHIN GROUP (ORDER BY a), '')"),
        ("concat_ws('-', a, b)", "substr(coalesce('-' || (a), '') || coalesce('-' || (b), ''), length('-') + 1)"),
        ("regexp_replace(a, 'x', 'y', 'g')", "regexp_replace(a, 'x', 'y')"),
    ],
)
def test_snowflake_gets_what_its_manual_asks_for(model, expected):
    assert SNOWFLAKE.spell(f"select {model}") == f"SELECT {expected}"


def test_a_trino_script_stores_even_a_curve():
    assert "CREATE TABLE" in bl.sql("scores", of="curve", dialect="trino")


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ("scores", {"mine.scores"}),
        ("raw.scores", {"raw.scores"}),
        ("with a as (select * from scores) select * from a join raw.b using (id)", {"mine.scores", "raw.b"}),
    ],
)
def test_a_bigquery_view_names_the_dataset_of_each_source(source, tables):
    statements = sqlglot.parse(bl.sql(source, of="curve", dialect="bigquery", schema="mine"), "bigquery")
    view = next(statement for statement in statements if statement.args.get("kind") == "VIEW")
    steps = {step.alias for step in view.find_all(exp.CTE)}
    read = [table for table in view.expression.find_all(exp.Table) if table.db or table.name not in steps]
    assert {f"{table.db}.{table.name}" for table in read} == tables


def test_a_script_for_unseen_tables_gives_a_local_audit(duck):
    names = duck.put(cases.tiny()[0])
    script = bl.sql(**names, cluster="cluster", materialize=True)
    for _ in range(2):
        duck.database.execute(script)
    cases.assert_rows_agree(duck.query("from blocklift.detection"), bl.audit(TINY).detection)


def test_snowflake_keeps_the_grants_of_what_it_replaces(tmp_path):
    script = bl.sql("scores", of="curve", dialect="snowflake", materialize=True, dbt=tmp_path)
    assert script.count("CREATE OR REPLACE VIEW") == script.count(") COPY GRANTS COMMENT = ") > 0
    assert "copy_grants=true" in (tmp_path / "models/blocklift_curve/metrics.sql").read_text()


@pytest.mark.parametrize("dialect", [*FUNCTIONS, "spark"])
def test_no_statement_of_a_second_run_takes_a_table_from_under_a_view(dialect):
    statements = statements_of(bl.sql("scores", of="curve", dialect=dialect, materialize=True), dialect)
    tables, views = set(), {}
    for statement in statements[1:] * 2:
        text = re.sub(r"\A\s*(--.*\s*)*", "", statement).lower()
        name = re.search(r"\.\W?(\w+)", text)[1]
        if text.startswith("create or replace view"):
            views[name] = set(re.findall(r"blocklift_curve_\w+_(?:new|stored)", text))
        elif not text.startswith("comment"):
            (tables.add if text.startswith("create table") else tables.discard)(name)
        assert set().union(*views.values()) <= tables, text[:80]
    assert tables and all(name.endswith("_stored") for name in tables)
