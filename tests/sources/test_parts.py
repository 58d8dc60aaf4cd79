from pathlib import Path

import duckdb
import pytest


@pytest.fixture(params=["csv", "parquet", "jsonl"])
def part(request, tmp_path):
    """Writes the rows of a SELECT in each format."""

    def part(stem, select):
        path = tmp_path / f"{stem}.{request.param}"
        path.parent.mkdir(parents=True, exist_ok=True)
        duckdb.connect().execute(f"copy (select {select}) to 'new.{request.param}'")
        Path(f"new.{request.param}").rename(path)
        return str(path.relative_to(tmp_path))

    return part


def test_a_folder_is_its_parts_without_the_clutter(part, save, read):
    part("out/part-0", "'1' as VOTER")
    save(part("out/part-1", "'x' as VOTER"), "")
    part("out/part-2", "'2' as VOTER")
    part("out/_temporary/part-3", "'x' as VOTER")
    for clutter in ["_SUCCESS", ".part-0.crc", "part-0.crc", "manifest", "unload_manifest.json", ".DS_Store"]:
        save(f"out/{clutter}", "clutter")
    assert sorted(read("out")) == sorted(read("out/*")) == [("1",), ("2",)]


def test_parts_need_no_extension(part, read):
    for number in "01":
        Path(part("out/new", f"'{number}' as voter")).rename(f"out/000{number}_part_00")
    assert sorted(read("out")) == [("0",), ("1",)]


def test_parts_are_matched_by_column_name(part, read):
    part("out/0", "'1' as voter, 'a' as item")
    part("out/1", "'b' as ITEM, '2' as voter")
    assert sorted(read("out", ["voter", "item"])) == [("1", "a"), ("2", "b")]


@pytest.mark.parametrize("part", ["csv", "parquet"], indirect=True)
def test_a_part_that_lacks_a_column_is_refused(part, refusal):
    part("out/0", "'1' as voter, 'a' as item")
    short = part("out/1", "'2' as voter")
    assert f"{Path(short).name} in out has no column 'item'" in refusal("out")


def test_a_name_with_brackets_is_that_file(part, read):
    part("e1", "'other' as voter")
    assert read(part("e[1]", "'named' as voter")) == [("named",)]


@pytest.mark.parametrize("folder", ["it's [a] {{ b }} ü %20 #", "a*?", "block=Z"])
def test_odd_folders_above_change_nothing(part, read, folder):
    file = part(f"{folder}/in/votes", "'1' as voter")
    assert read(file) == read(f"{folder}/in") == read(f"{folder}/in/*") == [("1",)]


def test_partitions_supply_columns_as_text(part, read):
    for voter, block in enumerate(["007", "North%20Sea", "a+b", "__HIVE_DEFAULT_PARTITION__"]):
        part(f"out/year=2024/block={block}/part-0", f"'{voter}' as voter")
    expected = [("0", "2024", "007"), ("1", "2024", "North Sea"), ("2", "2024", "a+b"), ("3", "2024", None)]
    assert sorted(read("out")) == sorted(read("out/*/*/part-*")) == expected


def test_a_partition_never_overrules_the_file(part, read):
    part("out/block=Z/part-0", "'1' as voter, 'A' as block")
    assert read("out") == [("1", "A")]


def test_the_header_of_a_part_is_never_a_row(save, read):
    for number in "01":
        save(f"out/{number}.csv", f'\ufeff"voter",\titem ,\n{number},a,\n')
    assert read("out") == [("0", "a"), ("1", "a")]


def test_partitions_survive_tidying(save, read):
    save("out/block=A/0.csv", "Votes\nvoter,item\n1,a\n")
    assert read("out") == [("1", "a", "A")]


@pytest.mark.parametrize("name", ["out", "out/part-*"])
def test_the_live_relation_follows_new_parts(part, save, load, name):
    part("out/part-0", "'1' as voter, 'a' as item")
    save("out/_SUCCESS", "")
    live = load(name).live_relation
    part("out/part-1", "'2' as voter, 'b' as item")
    assert sorted(duckdb.connect().execute(f"from {live}").fetchall()) == [("1", "a"), ("2", "b")]


def test_the_live_relation_never_swaps_the_columns_of_a_new_part(save, load):
    save("out/0.csv", "voter,item\n1,a\n")
    live = load("out").live_relation
    save("out/1.csv", "item,voter\nb,2\n")
    with pytest.raises(duckdb.Error, match="another order"):
        duckdb.connect().execute(f"from {live}").fetchall()


def test_parquet_is_read_in_place_with_its_types(workspace, load):
    workspace.connection.execute("""copy (select 7 as " voter ", ['a'] as tags) to 'V.PARQUET' (format parquet)""")
    source = load("V.PARQUET")
    assert source.columns == {"voter": "INTEGER", "tags": "VARCHAR[]"}
    assert source.live_relation == source.relation


def test_parquet_parts_of_different_types_are_not_rounded(workspace, read):
    workspace.connection.execute("copy (select 1 as x) to '0.parquet'; copy (select 0.6e0 as x) to '1.parquet'")
    assert sorted(read("*.parquet")) == [(0.6,), (1.0,)]


def test_damaged_parquet_is_refused(save, refusal):
    assert "Can't read votes.parquet" in refusal(save("votes.parquet", "PAR1 and no more"))


def test_a_missing_file_gets_a_suggestion(save, refusal):
    save("votes.csv", "a\n")
    assert "Did you mean 'votes.csv'?" in refusal("vote.csv")
    assert "no file matches" in refusal("nowhere/*.csv")


def test_a_folder_of_mixed_formats_or_no_data_is_refused(save, refusal):
    save("out/_SUCCESS", "")
    assert "no data files" in refusal("out")
    save("out/a.csv", "a\n")
    save("out/b.json", "[]")
    assert "more than one format" in refusal("out")


def test_a_url_names_the_missing_extension_and_no_credentials(workspace, tmp_path, refusal):
    # With no extension to be found, nothing can connect.
    workspace.connection.execute(f"set extension_directory = '{tmp_path}'")
    if workspace.connection.sql("from duckdb_extensions() where extension_name = 'httpfs' and installed").fetchall():
        pytest.skip("httpfs is built in")
    message = refusal("s3://key:hunter2@bucket/votes.parquet?s3_secret_access_key=hunter2")
    assert "s3://bucket/votes.parquet needs DuckDB's httpfs extension" in message
    assert "hunter2" not in message
