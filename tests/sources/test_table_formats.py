"""Delta and Iceberg tables, as their makers' libraries write them."""

import shutil
import sys
from pathlib import Path

import fsspec
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.catalog.sql import SqlCatalog

import blocklift_sql as bl

ROWS = [{"voter id": f"{n:03}", "block": "AB"[n % 2], "item_id": n % 3, "selected": n % 4 == 0} for n in range(12)]
LIVE = sorted(tuple(row.values()) for row in ROWS if row["item_id"])


def write_delta(folder):
    for half in (ROWS[:6], ROWS[6:]):
        write_deltalake(folder / "votes", pa.Table.from_pylist(half), mode="append", partition_by=["block"])
    DeltaTable(folder / "votes").delete("item_id = 0")
    DeltaTable(folder / "votes").optimize.compact()


def write_iceberg(folder):
    catalog = SqlCatalog("tests", uri="sqlite:///:memory:", warehouse=folder.as_uri())
    catalog.create_namespace("raw")
    table = catalog.create_table("raw.votes", pa.Table.from_pylist(ROWS).schema, location=str(folder / "votes"))
    with table.update_spec() as spec:
        spec.add_identity("block")
    for half in (ROWS[:6], ROWS[6:]):
        table.append(pa.Table.from_pylist(half))
    table.delete("item_id = 0")
    table.overwrite(table.scan().to_arrow())
    catalog.close()


@pytest.fixture(scope="module")
def lakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lakes")
    write_delta(folder / "delta")
    write_iceberg(folder / "iceberg")
    return folder


@pytest.fixture(params=["delta", "iceberg"])
def table(request, lakes):
    return lakes / request.param / "votes"


def test_only_live_rows_are_read(table, read):
    assert sorted(read(table, list(ROWS[0]))) == LIVE
    assert sorted(read(table, ["block", "voter id"])) == sorted((block, voter) for voter, block, *_ in LIVE)
    assert len(read(table, [])) == len(LIVE)


def test_checks_name_the_version(table):
    counts = dict(bl.audit(table, voter="voter id").checks.select("name, count").fetchall())
    assert (counts["rows_read"], counts["table_version"]) == (len(LIVE), 1)


def test_nothing_reaches_inside_a_table(table, refusal):
    file = next(table.rglob("*.parquet"))
    Path("link").symlink_to(file.parent)
    for way in [table / "**/*.parquet", table / "*", file.parent, file, table.parent, "link"]:
        assert f"table {table}, whose files also hold deleted" in refusal(way)


def test_nothing_reaches_inside_a_table_in_a_store(table, workspace, refusal):
    store, url = fsspec.filesystem("memory"), f"memory:///bucket/{table.parent.name}"
    store.put(str(table), url, recursive=True)
    workspace.connection.register_filesystem(store)
    for way in [f"{url}/**/*.parquet", "memory:///bucket/"]:
        assert "reaches inside" in refusal(way)


def test_a_missing_extra_is_named(table, refusal, monkeypatch):
    for module in ("deltalake", "pyiceberg.table"):
        monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{table.parent.name}]"' in refusal(table)


def test_a_live_view_is_refused(table, tmp_path):
    with pytest.raises(bl.InputError, match=r"which of its files are live.*materialize"):
        bl.views(table, voter="voter id", into=tmp_path / "views.duckdb")


def test_iceberg_metadata_in_doubt_must_be_named(lakes, read, refusal):
    shutil.copytree(lakes / "iceberg/votes", "votes")
    newest = max(Path("votes/metadata").glob("*.metadata.json"))
    shutil.copy(newest, newest.with_name(newest.name[:6] + "failed.metadata.json"))
    assert "Name the current .metadata.json" in refusal("votes")
    assert sorted(read(newest, list(ROWS[0]))) == LIVE


def test_a_table_that_lost_a_file_is_refused(tmp_path, refusal):
    write_delta(tmp_path)
    shutil.rmtree("votes/block=A")
    assert "Can't read" in refusal("votes")
