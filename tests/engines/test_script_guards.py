"""A printed script changes only what blocklift made, and all of that or nothing."""

from contextlib import suppress

import duckdb
import psycopg
import pytest

import blocklift_sql as bl
from tests.engines import cases

ON_POSTGRES = [pytest.mark.engines, pytest.mark.xdist_group("postgres")]
ERRORS = (duckdb.Error, psycopg.Error)


class Site:
    def __init__(self, home):
        self.home = home
        self.table = home.put(cases.fixtures("cookbook", scores="scored"))["scores"]
        self.schema = f"guarded_{self.table}"
        self.settings = {"of": "curve", "score": "propensity", "label": "bought", "schema": self.schema}
        self.settings |= {"scores": self.table, "database": home.database}

    def run(self, **settings):
        try:
            self.home.query(bl.sql(**self.settings | settings))
        except ERRORS:
            self.home.query("rollback")
            raise

    def objects(self):
        query = f"select table_name, table_type from information_schema.tables where table_schema = '{self.schema}'"
        return {row["table_name"]: row["table_type"] for row in self.home.query(query)}

    def rows(self, name):
        return self.home.query(f"select * from {self.schema}.{name}")


@pytest.fixture(params=["duck", pytest.param("postgres", marks=ON_POSTGRES)])
def site(request):
    return Site(request.getfixturevalue(request.param))


@pytest.mark.parametrize(("kind", "materialize"), [("view", False), ("table", True)])
def test_a_users_object_is_not_replaced(site, kind, materialize):
    site.home.query(f"create schema {site.schema}; create {kind} {site.schema}.metrics as select 1 as mine")
    with pytest.raises(ERRORS, match="metrics exists, and this version of blocklift did not make it"):
        site.run(materialize=materialize)
    assert (list(site.objects()), site.rows("metrics")) == (["metrics"], [{"mine": 1}])


def test_nor_is_a_macro_by_a_client_that_goes_on_after_an_error(duck):
    site = Site(duck)
    duck.query(f"create schema {site.schema}; create macro {site.schema}.lift(x) as 7")
    for statement in duckdb.extract_statements(bl.sql(**site.settings)):
        with suppress(duckdb.Error):
            duck.database.execute(statement.query)
    assert (site.objects(), duck.query(f"select {site.schema}.lift(1) as mine")) == ({}, [{"mine": 7}])


@pytest.mark.engines
def test_switching_leaves_nothing_of_the_earlier_script(site):
    site.run()
    live = site.objects()
    site.home.query(f"create view {site.schema}.mine as select quantile from {site.schema}.quantiles")
    for materialize in (True, True, False):
        site.run(materialize=materialize, bins=4)
        assert len(site.rows("mine")) == 4
    assert site.objects() == live | {"mine": "VIEW"}


def test_bad_input_leaves_the_stored_results(site):
    site.run(materialize=True)
    with pytest.raises(ERRORS, match="only one class"):
        site.run(materialize=True, label="1 = 0")
    assert len(site.rows("quantiles")) == 10


def test_the_search_path_is_put_back(duck):
    site = Site(duck)
    duck.query("create schema mine; set search_path = 'main,mine'")
    before = duck.query("select current_setting('search_path')")
    site.run()
    assert duck.query("select current_setting('search_path')") == before


@pytest.mark.engines
@pytest.mark.xdist_group("postgres")
def test_grants_stay_and_what_views_installed_goes(postgres):
    site = Site(postgres)
    bl.views(**site.settings, materialize=True)
    inner = {name for name in site.objects() if name.startswith("blocklift_")}
    postgres.query(f"grant select on {site.schema}.quantiles to public")
    for settings in ({}, {"slice_by": "'$blocklift$'"}):
        site.run(materialize=True, **settings)
        assert postgres.query(f"select has_table_privilege('public', '{site.schema}.quantiles', 'select') as may")[0][
            "may"
        ]
    assert not inner & site.objects().keys()
