"""What only a real object store shows. test_folders.py runs the rules for parts on it too."""

import duckdb
import pytest

import blocklift_sql as bl
from tests.sources.test_folders import LARGE, SMALL, parquet
from tests.support import TINY, assert_same_results, blocklift

pytestmark = [pytest.mark.engines, pytest.mark.s3]


def test_an_audit_gives_the_results_of_the_same_files_on_disk(bucket):
    names = ("votes", "voters", "items", "targets")
    root = bucket.put({f"{name}/000": (TINY.parent / f"{name}.csv").read_bytes() for name in names})
    assert_same_results(bl.audit(**{name: f"{root}{name}/" for name in names}), bl.audit(TINY))


def test_the_command_reads_a_url(bucket):
    root = bucket.put({"scores.csv": "score,label\n2,1\n1,0\n"})
    run = blocklift("curve", root + "scores.csv", "--table", "metrics", "--format", "json")
    assert '"roc_auc": 1.0' in run.stdout, run.stderr


@pytest.mark.parametrize("ending", ["out/", "out", "out/*", "out/**", "out/*/*", "o*/"])
def test_markers_are_left_out_however_the_folder_is_named(bucket, read, ending):
    markers = dict.fromkeys(["", "day=1/", "day=1_$folder$", "_SUCCESS"], "") | {"day=1/_committed_1": "{}"}
    root = bucket.put(markers | {"day=1/000": parquet("1 as voter")})
    assert read(root.removesuffix("out/") + ending, ["voter"])[0][:1] == (1,)


def test_a_glob_stands_for_the_folders_that_it_matches(bucket, read):
    root = bucket.put({"a1.csv": SMALL, "a2/0.csv": "voter,item\n2,b\n", "b/0.csv": LARGE})
    assert sorted(read(root + "a*")) == [("1", "a"), ("2", "b")]


@pytest.mark.parametrize("kind", ["csv", "parquet", "json"])
def test_only_folders_below_the_named_one_are_partitions(bucket, read, load, kind):
    content = {"csv": "voter\nx\n", "parquet": parquet("'x' as voter"), "json": '{"voter": "x"}\n'}[kind]
    root = bucket.put({f"run=1/block={block}/0.{kind}": content for block in ("007", "a%2Fb", "north east")})
    assert list(load(root + "run=1/").columns) == ["voter", "block"]
    assert sorted(read(root + "run=1/")) == [("x", "007"), ("x", "a/b"), ("x", "north east")]


@pytest.mark.parametrize("name", ["e[1].csv", "e*.csv", "e +é#.csv"])
def test_a_key_is_not_a_glob(bucket, read, name):
    root = bucket.put({name: SMALL, "e1.csv": "voter,item\n2,b\n"})
    assert sorted(read(root)) == [("1", "a"), ("2", "b")]
    assert read(root + name) == [("1", "a")]


def test_options_in_the_url_reach_every_part(bucket, read):
    root = bucket.put({"a.csv": SMALL, "b.csv": "voter,item\n2,b\n", "_SUCCESS": ""})
    for url in (root, root + "*.csv"):
        assert sorted(read(url + "?s3_region=us-east-1")) == [("1", "a"), ("2", "b")]


def test_a_stray_part_of_another_format_is_refused(bucket, refusal):
    assert "more than one format" in refusal(bucket.put({"000": parquet("1 as voter"), "notes": SMALL}))


def test_a_large_part_needs_no_extension(bucket, read):
    root = bucket.put({"000": parquet("md5(unnest(range(600000))::text) as voter")})
    assert len(read(root)) == 600_000


@pytest.mark.parametrize("ending", ["missing.csv", "missing/", "*.parquet"])
def test_a_url_of_nothing_is_refused(bucket, refusal, ending):
    url = bucket.put({"0.csv": SMALL}) + ending
    assert f"No data file matches {url}" in refusal(url)


def test_a_missing_bucket_is_refused(bucket, refusal):
    assert "Check the URL" in refusal(f"s3://{bucket.name}x/out/")


def test_a_live_view_follows_new_parts_and_refuses_a_copy(bucket, tmp_path):
    root = bucket.put({"a.csv": "score,label\n2,1\n1,0\n"})
    script = bl.sql(root, of="curve")

    def answer(query):
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            return connection.execute(script).execute(query).fetchall()

    bucket.put({"b.csv": "score,label\n3,0\n", "_SUCCESS": ""})
    assert answer("select roc_auc from blocklift.metrics") == [(0.5,)]
    bucket.put({"b (1).csv": "score,label\n3,0\n"})
    assert answer("select name from blocklift.curve_checks where severity = 'error'") == [("parts_changed",)]
