"""What a PostgreSQL administrator expects of an audit and of its views."""

import traceback

import psycopg
import pytest

import blocklift_sql as bl
from blocklift_sql.engines.postgres import PostgresEngine
from blocklift_sql.output.rows import records
from tests.engines import cases
from tests.engines.servers import PASSWORD
from tests.engines.test_conformance import assert_views_agree
from tests.support import TINY, assert_same_results, blocklift

pytestmark = [pytest.mark.engines, pytest.mark.xdist_group("postgres")]


@pytest.fixture
def tables(postgres):
    return postgres.put(cases.tiny()[0])


@pytest.fixture
def schema(tables):
    return f"of_{tables['votes']}"


@pytest.fixture
def reader(postgres, tables):
    """The name and URL of a role with no rights yet, not even to make temporary tables."""
    name = f"reader_{tables['votes']}"
    postgres.query(f"create role {name} login password '{PASSWORD}'; revoke temp on database postgres from public")
    return name, postgres.database.replace("owner:", f"{name}:")


def catalog(postgres):
    return postgres.query(
        "select oid, relname::text from pg_class union all select oid, nspname from pg_namespace "
        "union all select oid, proname from pg_proc order by 1, 2"
    )


@pytest.fixture
def flat(postgres, tables):
    """A table with tidy labels, and 30 votes a voter."""
    name = f"flat_{tables['votes']}"
    postgres.query(
        f"create table {name} as select n / 30 as voter_id, n % 23 as item_id, (n * n % 7 < 2)::int as selected, "
        "(array['a', 'B', 'c'])[n / 30 % 3 + 1] as block, 'topic ' || n % 23 % 12 as attribute, n % 2 as day "
        "from generate_series(0, 1799) as n"
    )
    return name


def growth(flat):
    """A voter too busy for the lanes, with untidy labels, and with a second label for an item."""
    return f"insert into {flat} select 0, 0, 1, ' a', 'topic 1 ', 0 from generate_series(1, 200)"


def portable(postgres, **settings):
    with psycopg.connect(postgres.database) as connection:
        connection.execute("select 1")
        return bl.audit(**settings, database=connection)


@pytest.mark.parametrize("settings", [{}, {"slice_by": "day", "placebo": 1}])
def test_a_tuned_audit_misses_rows_written_after_its_first_look(postgres, flat, monkeypatch, settings):
    before, rows, statements = portable(postgres, votes=flat, **settings), PostgresEngine.rows, []

    def rows_then_write(engine, statement):
        found = rows(engine, statement)
        statements.append(statement)
        postgres.query(growth(flat))
        return found

    with monkeypatch.context() as patch:
        patch.setattr(PostgresEngine, "rows", rows_then_write)
        during = bl.audit(votes=flat, **settings, database=postgres.database)
    assert "item_words" in statements[-1]
    assert_same_results(during, before, tolerance=1e-9)
    after = bl.audit(votes=flat, **settings, database=postgres.database)
    assert_same_results(after, portable(postgres, votes=flat, **settings), tolerance=1e-9)


def test_views_are_not_tuned_to_the_data_of_their_day(postgres, flat, schema):
    bl.views(votes=flat, database=postgres.database, schema=schema)
    postgres.query(growth(flat))
    assert_views_agree(postgres, schema, portable(postgres, votes=flat))


def test_a_collation_that_ignores_case_merges_no_labels(postgres, flat, schema):
    postgres.query(f"update {flat} set block = 'A' where block = 'c'")
    expected = portable(postgres, votes=flat)
    postgres.query(
        f"create collation loose_{flat} (provider = icu, locale = 'und-u-ks-level2', deterministic = false); "
        f"alter table {flat} alter block type text collate loose_{flat}"
    )
    assert len(expected.detection) == 3
    assert_same_results(bl.audit(votes=flat, database=postgres.database), expected, tolerance=1e-9)
    bl.views(votes=flat, database=postgres.database, schema=schema)
    assert_views_agree(postgres, schema, expected)


def test_an_audit_needs_only_select(postgres, tables, reader):
    name, url = reader
    with pytest.raises(bl.InputError, match="permission denied"):
        bl.audit(**tables, database=url)
    postgres.query(f"grant select on {', '.join(tables.values())} to {name}")
    assert_same_results(bl.audit(**tables, database=url), bl.audit(TINY), tolerance=1e-9)


def test_an_audit_leaves_no_object_or_session_behind(postgres, tables):
    before = catalog(postgres)
    result = bl.audit(**tables, database=f"{postgres.database}?application_name=leaving")
    assert catalog(postgres) == before
    assert result.detection.fetchall()
    assert postgres.query("select pid from pg_stat_activity where application_name = 'leaving'") == []


@pytest.mark.parametrize("autocommit", [False, True])
def test_an_idle_connection_is_left_idle(postgres, tables, autocommit):
    with psycopg.connect(postgres.database, autocommit=autocommit, row_factory=psycopg.rows.dict_row) as connection:
        bl.audit(**tables, database=connection)
        assert connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        assert connection.autocommit == autocommit
        assert connection.execute("select name from pg_settings where source = 'session'").fetchall() == []


def test_an_open_transaction_is_read_and_left_as_found(postgres, tables, schema):
    with psycopg.connect(postgres.database) as connection:
        connection.execute(f"update {tables['voters']} set block = 'moved' where block = 'north'")
        connection.execute("do 'begin end'")  # The first block of a session adds PL/pgSQL's settings to the list.
        settings = connection.execute("show all").fetchall()
        result = bl.audit(tables["votes"], voters=tables["voters"], database=connection)
        assert "moved" in {row["block"] for row in records(result.detection)}
        with pytest.raises(bl.InputError, match="no_such_table"):
            bl.audit("no_such_table", database=connection)
        bl.views(tables["votes"], voters=tables["voters"], database=connection, schema=schema)
        assert connection.execute("show all").fetchall() == settings
        assert connection.execute(f"delete from {tables['voters']} where block = 'moved'").rowcount
        connection.rollback()
    assert postgres.query(f"select 1 from {tables['voters']} where block = 'north'")
    assert postgres.query(f"select 1 from pg_namespace where nspname = '{schema}'") == []


@pytest.mark.parametrize("materialize", [False, True])
def test_only_a_live_install_tells_readers_to_turn_off_jit(postgres, schema, materialize, caplog):
    # Rows are left only if the steps are stored with jit off.
    scores = "select n as score, n > 1 as label from generate_series(1, 2) as n where current_setting('jit') = 'off'"
    bl.views(scores, of="curve", database=postgres.database, schema=schema, materialize=materialize)
    assert ("SET jit = off" in caplog.text) != materialize
    assert bool(postgres.query(f"select * from {schema}.curve")) == materialize


def test_refreshing_keeps_grants_and_dependent_views(postgres, tables, schema, reader):
    name, url = reader
    bl.views(**tables, database=postgres.database, schema=schema)
    postgres.query(f"grant usage on schema {schema} to {name}; grant select on {schema}.block_lift to {name}")
    postgres.query(f"create view {schema}.mine as select block from {schema}.block_lift")
    for block, materialize in [("first", True), ("second", True), ("third", False)]:
        postgres.query(f"update {tables['voters']} set block = '{block}' where voter_id = 'ann'")
        bl.views(**tables, database=postgres.database, schema=schema, materialize=materialize)
        assert {"block": block} in postgres.query(f"select block from {schema}.mine")
        with psycopg.connect(url) as connection:
            assert (block,) in connection.execute(f"select block from {schema}.block_lift").fetchall()
    assert postgres.query(f"select tablename from pg_tables where schemaname = '{schema}'") == []


def test_a_view_that_gains_a_column_keeps_its_grants(postgres, tables, schema, reader):
    name, url = reader
    bl.views(**tables, database=postgres.database, schema=schema)
    postgres.query(f"grant usage on schema {schema} to {name}; grant select on {schema}.block_lift to {name}")
    bl.views(**tables, database=postgres.database, schema=schema, slice_by="item_id")
    with psycopg.connect(url) as connection:
        assert connection.execute(f"select slice from {schema}.block_lift").fetchall()


def test_a_failed_install_leaves_the_old_views(postgres, tables, schema):
    bl.views(**tables, database=postgres.database, schema=schema, materialize=True)
    postgres.query(f"create view {schema}.mine as select * from {schema}.detection")
    before = catalog(postgres), postgres.query(f"select * from {schema}.attribute_lift order by 1, 2")
    # Slices add a column, which PostgreSQL can't do under a dependent view.
    with pytest.raises(bl.InputError, match="mine depends on"):
        bl.views(**tables, database=postgres.database, schema=schema, materialize=True, slice_by="item_id")
    assert (catalog(postgres), postgres.query(f"select * from {schema}.attribute_lift order by 1, 2")) == before


def test_a_users_table_of_the_same_name_is_refused(postgres, tables, schema):
    postgres.query(f"create schema {schema}; create table {schema}.findings (n int)")
    before = catalog(postgres)
    with pytest.raises(bl.InputError, match="blocklift did not make it"):
        bl.views(**tables, database=postgres.database, schema=schema)
    assert catalog(postgres) == before


def test_the_password_is_in_no_output_or_stored_sql(postgres, tables, schema, tmp_path):
    source = [tables["votes"], "--voters", tables["voters"], "--database", postgres.database]
    texts = []
    for command in (
        ["audit", "--out", tmp_path, "--format", "csv"],
        ["views", "--schema", schema],
        ["sql"],
        ["sql", "--dbt", tmp_path],
    ):
        done = blocklift(*command, *source)
        assert done.returncode == 0, done.stderr
        texts += [done.stdout, done.stderr]
    texts += [file.read_text() for file in tmp_path.rglob("*.*")]
    texts += map(str, postgres.query(f"select definition from pg_views where schemaname = '{schema}'"))
    texts += map(str, postgres.query("select description from pg_description"))
    assert not any(PASSWORD in text for text in texts)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PASSWORD, f"{PASSWORD}x"),
        (PASSWORD, f"{PASSWORD}%zz"),
        ("owner:", "nobody:"),
        ("/postgres?", "/missing?"),
        ("?", "?no_such_option=1&"),
        ("postgresql:", "postgress:"),
        ("postgresql://", "postgresql:/"),
    ],
)
@pytest.mark.parametrize("command", [bl.audit, bl.views])
def test_the_password_is_in_no_error(postgres, command, old, new):
    url = f"{postgres.database}?connect_timeout=5".replace(old, new)
    with pytest.raises(bl.InputError) as caught:
        command("votes", database=url)
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))


def test_a_url_given_as_into_is_refused_without_its_password(postgres, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(bl.InputError, match="database") as caught:
        bl.views(TINY, into=postgres.database)
    assert PASSWORD not in str(caught.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("targets", [TINY.with_name("targets.csv"), {"north": ["fruit"]}], ids=["file", "mapping"])
def test_small_local_sources_work_beside_tables(postgres, tables, schema, targets):
    settings = tables | {"items": TINY.with_name("items.csv"), "targets": targets, "database": postgres.database}
    expected = bl.audit(TINY)
    assert_same_results(bl.audit(**settings), expected, tolerance=1e-9)
    bl.views(**settings, schema=schema)
    postgres.query(bl.sql(**settings, schema=f"{schema}_script"))
    for made in (schema, f"{schema}_script"):
        cases.assert_rows_agree(postgres.query(f"select * from {made}.detection"), expected.detection)


def test_results_can_be_materialized_into_a_local_file(postgres, tables, tmp_path, duck):
    with pytest.raises(bl.InputError, match="materialize"):
        bl.views(**tables, database=postgres.database, into=tmp_path / "audit.duckdb")
    bl.views(**tables, database=postgres.database, into=tmp_path / "audit.duckdb", materialize=True)
    duck.database.execute(f"attach '{tmp_path / 'audit.duckdb'}'")
    cases.assert_rows_agree(duck.query("from audit.blocklift.attribute_lift"), bl.audit(TINY).attribute_lift)


def test_rings_says_that_it_needs_duckdb(postgres, tables):
    with pytest.raises(bl.InputError, match="rings runs only in DuckDB"):
        bl.rings(tables["votes"], database=postgres.database)
