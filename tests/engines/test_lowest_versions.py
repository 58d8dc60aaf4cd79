"""The command, on the lowest versions that pyproject.toml allows, against the current ones."""

import os
import subprocess

import duckdb
import pytest

import blocklift_sql as bl
from blocklift_sql.output.rows import records
from tests.engines import cases
from tests.support import FIXTURES, TINY, blocklift

pytestmark = pytest.mark.engines

RUNS = {
    "audit": (TINY, {"where": "voter_id <> 'nobody'"}),
    "rules": (FIXTURES / "cookbook/orders.csv", {"basket": "order_id", "item": "upper(product)"}),
    "curve": (FIXTURES / "cookbook/scored.csv", {"score": "propensity * 2", "label": "bought"}),
}


def lowest(*arguments, cwd=None, **settings):
    command = [os.environ["BLOCKLIFT_LOWEST"], *arguments, *(f"--{name}={value}" for name, value in settings.items())]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_demo_says_the_same(tmp_path):
    assert lowest("demo", cwd=tmp_path).split() == blocklift("demo", cwd=tmp_path).stdout.split()


@pytest.mark.parametrize("of", RUNS)
def test_every_table_is_the_same(tmp_path, of):
    source, settings = RUNS[of]
    lowest(of, source, **settings, out=tmp_path, format="parquet")
    expected = getattr(bl, of)(source, **settings)
    for name in expected.tables:
        [file] = tmp_path.glob(f"*{name}.parquet")
        cases.assert_rows_agree(list(records(duckdb.read_parquet(str(file)))), expected.table(name))


@pytest.mark.xdist_group("postgres")
@pytest.mark.parametrize("of", RUNS)
def test_a_translated_script_gives_the_same(postgres, of):
    source, settings = RUNS[of]
    files = {"audit": {name: TINY.parent / f"{name}.csv" for name in ("votes", "voters", "items", "targets")}}
    files |= {"rules": {"baskets": source}, "curve": {"scores": source}}
    names = postgres.put({name: duckdb.read_csv(str(file)) for name, file in files[of].items()})
    main, schema = names.pop(next(iter(names))), f"lowest_{of}"
    named = {"cluster": "cluster"} if of == "audit" else {}
    postgres.query(lowest("sql", main, **names, **settings, **named, of=of, dialect="postgres", schema=schema))
    expected = getattr(bl, of)(source, **settings)
    for name in set(expected.tables) - {"checks"}:
        cases.assert_rows_agree(postgres.query(f"select * from {schema}.{name}"), expected.table(name))
    postgres.query(f"drop schema {schema} cascade")
