"""Scripts for other dialects, which are parsed but not run, and dbt models, which are built."""

import itertools
import os
import shutil
import subprocess

import duckdb
import pytest
import sqlglot
from sqlglot import TokenType, exp

import blocklift_sql as bl
from blocklift_sql.output.rows import records
from tests.engines import cases
from tests.support import TINY

# Each dialect's own functions that the scripts may call. sqlglot passes on any name that it doesn't know.
COMMON = (
    "abs array_agg avg cast chr coalesce count exp floor lag length ln lower max md5 min nullif power rank replace "
    "regexp_replace row_number split sqrt substr substring sum translate trim"
)
FUNCTIONS = {
    "trino": "array array_except array_join array_max array_min cardinality concat concat_ws greatest if least listagg "
    "normalize sequence to_hex to_unixtime truncate try_cast unnest year "
    "at_timezone regexp_like strpos timestamp with_timezone",
    "snowflake": "array array_generate_range array_size array_to_string concat_ws date_part flatten greatest "
    "greatest_ignore_nulls iff least_ignore_nulls listagg regexp_instr table trunc try_cast year "
    "charindex convert_timezone to_char",
    "bigquery": "acos array_length array_to_string extract generate_array greatest if least mod normalize safe_cast "
    "string_agg struct to_hex trunc unix_micros unnest datetime instr regexp_contains timestamp",
    "databricks": "array_join concat concat_ws explode greatest least listagg rand sequence size try_cast "
    "unix_micros year convert_timezone locate raise_error regexp_like",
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
@pytest.mark.parametrize(("of", "case"), [*(("audit", case) for case in cases.AUDITS), *cases.OTHERS])
def test_a_generated_script_parses_and_calls_only_its_dialects_functions(duck, of, case, dialect):
    tables, settings = case()
    script = bl.sql(**duck.put(tables), **settings, database=duck.database, dialect=dialect, materialize=True, of=of)
    assert called(script, dialect) - {*COMMON.split(), *FUNCTIONS[dialect].split()} == set()


def test_a_script_for_unseen_tables_gives_a_local_audit(duck):
    names = duck.put(cases.tiny()[0])
    script = bl.sql(**names, cluster="cluster", materialize=True)
    for _ in range(2):
        duck.database.execute(script)
    cases.assert_rows_agree(duck.query("from blocklift.detection"), bl.audit(TINY).detection)


def dbt_build(folder):
    command = [os.environ["BLOCKLIFT_DBT"], "build", "--no-use-colors"]
    environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_PROFILES_DIR": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.engines
@pytest.mark.parametrize("case", [cases.tiny, cases.hostile_labels])
def test_dbt_builds_the_tables_of_a_local_audit(tmp_path, case):
    tables, settings = case()
    files = {name: tmp_path / f"{name}.parquet" for name in tables}
    for name, table in tables.items():
        (table if isinstance(table, duckdb.DuckDBPyRelation) else duckdb.from_df(table)).write_parquet(str(files[name]))
    bl.sql(**files, **settings, dbt=tmp_path / "dbt")
    done = dbt_build(tmp_path / "dbt")
    assert done.returncode == 0, done.stdout
    expected = bl.audit(**files, **settings)
    with duckdb.connect(tmp_path / "dbt/results.duckdb", read_only=True) as built:
        for name in expected.tables:
            cases.assert_rows_agree(list(records(built.sql(f"from blocklift.{name}"))), expected.table(name))
        columns = built.sql("select table_name, column_name from information_schema.columns").fetchall()
        assert [table for table, column in columns if column in ("voter", "voter_id", "split_example")] == []


@pytest.mark.engines
def test_bad_input_fails_dbt_build(tmp_path):
    folder = shutil.copytree(TINY.parent, tmp_path / "tiny")
    bl.sql(folder / TINY.name, dbt=tmp_path / "dbt")
    with (folder / "votes.csv").open("a") as out:
        out.write("bob,apple,maybe\n")
    done = dbt_build(tmp_path / "dbt")
    assert done.returncode == 1
    assert "FAIL 1 accepted_values_checks_severity" in done.stdout


def test_writing_dbt_models_again_replaces_only_ours(tmp_path):
    models = tmp_path / "models/blocklift_audit"
    bl.sql(TINY, dbt=tmp_path, placebo=2)
    with_placebo = set(models.iterdir())
    (models / "mine.sql").write_text("select 1")
    bl.sql(TINY, dbt=tmp_path)
    assert with_placebo - set(models.iterdir())
    assert (models / "mine.sql").exists()
    (models / "detection.sql").write_text("select 2")
    with pytest.raises(bl.InputError, match="was edited"):
        bl.sql(TINY, dbt=tmp_path)
    assert (models / "detection.sql").read_text() == "select 2"
