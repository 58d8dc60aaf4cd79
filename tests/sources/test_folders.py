"""Copies, links and clutter in a folder, on disk and in an object store."""

import gzip
import io
import os
import sys
from pathlib import Path
from uuid import uuid4

import duckdb
import pytest
from fsspec.implementations.memory import MemoryFileSystem

import blocklift_sql as bl
from tests.support import blocklift

SMALL = "voter,item\n1,a\n"
LARGE = "voter,item\n" + "".join(f"{n},a\n" for n in range(60))
QUERY = "1b4e28ba-2fa1-11d2-883f-0016d3cca427"


class Store(MemoryFileSystem):
    """Gives each reader its own position, as real stores do. fsspec's readers share one, and DuckDB reads ahead."""

    def _open(self, path, mode="rb", **options):
        file = super()._open(path, mode, **options)
        return io.BytesIO(file.getvalue()) if mode == "rb" else file


@pytest.fixture(params=["disk", "store", pytest.param("s3", marks=[pytest.mark.engines, pytest.mark.s3])])
def folder(request, workspace, save):
    """Writes files, and gives the name of their folder."""
    if request.param == "s3":
        return request.getfixturevalue("bucket").put
    store, bucket = Store(), f"memory:///{uuid4()}/"

    def folder(files):
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            (save if request.param == "disk" else store.pipe)(f"{root}{name}", content)
        return root

    root = "out/" if request.param == "disk" else bucket
    workspace.connection.register_filesystem(store)
    return folder


def parquet(select):
    duckdb.connect().execute(f"copy (select {select}) to 'made.parquet'")
    return Path("made.parquet").read_bytes()


@pytest.mark.parametrize(
    "copy", ["export (1).csv", "export.csv.bak", "export.csv.gz", "Copy of export.csv", "export_final.csv"]
)
def test_a_copy_is_refused(folder, refusal, copy):
    content = gzip.compress(SMALL.encode()) if copy.endswith(".gz") else SMALL
    message = refusal(folder({"export.csv": SMALL, copy: content}))
    assert copy in message and "count twice" in message


def test_a_copy_of_many_rows_is_refused_under_any_name(folder, refusal):
    assert "count twice" in refusal(folder({"jan/a.csv": LARGE, "feb/b.csv": LARGE}))


def test_a_copy_of_parquet_is_refused(folder, refusal):
    assert "count twice" in refusal(folder(dict.fromkeys(["0.parquet", "1.parquet"], parquet("unnest(range(60)) x"))))


def test_an_older_backup_is_refused(folder, refusal):
    assert "backup" in refusal(folder({"export.csv": LARGE, "export.csv~": SMALL}))


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        ({"part-1.csv": SMALL, "part-10.csv": SMALL, "north.csv": SMALL, "northeast.csv": SMALL}, 4),
        ({"jan/votes.csv": SMALL, "feb/votes.csv": SMALL}, 2),
        ({"day=1/0.csv": LARGE, "day=2/0.csv": LARGE}, 120),
        ({"export.csv": LARGE, "export (1).csv": SMALL}, 61),
        (dict.fromkeys(["0.csv", "1.csv"], SMALL + "1,a\n" * 999), 2000),
        ({"_day=1/0.csv": SMALL}, 1),
        ({"kind=manifest/0.csv": SMALL, "kind=ship/ship-manifest.csv": SMALL}, 2),
    ],
)
def test_honest_parts_are_all_read(folder, read, files, rows):
    assert len(read(folder(files), ["voter"])) == rows


def test_clutter_is_left_out(folder, read):
    clutter = ["_temporary/0/part.csv", ".staging/part.csv", f"{QUERY}-manifest.csv", f"{QUERY}.csv.metadata"]
    files = dict.fromkeys(clutter, LARGE) | {"saved-manifest.csv": "s3://bucket/0.gz\n", "empty.csv": ""}
    assert read(folder(files | {f"{QUERY}.csv": SMALL})) == [("1", "a")]


def test_formats_are_known_without_an_extension(folder, read):
    root = folder({"a/000": parquet("'1' as voter"), "b/000.gz": gzip.compress(b'{"voter": 2}\n')})
    assert read(root + "a/") + read(root + "b/") == [("1",), ("2",)]


def test_an_array_that_is_cut_short_is_refused(folder, refusal):
    assert "cut short" in refusal(folder({"0.json": '[{"voter": 1}]', "1.json": '[{"voter": 2},'}))


@pytest.mark.parametrize(
    ("name", "start", "kind"),
    [("0.avro", b"Obj\x01", "Avro"), ("000", b"Obj\x01\x04", "Avro"), ("000_0", b"ORC\x11\0\0\n", "ORC")],
)
def test_other_formats_are_named(folder, refusal, name, start, kind):
    assert f"is an {kind} file" in refusal(folder({name: start}))


def test_a_header_may_start_like_orc(save, read):
    assert read(save("authors", "ORCID,item\n1,a\n")) == [("1", "a")]


def test_linked_folders_are_followed_once(save, read):
    save("out/jan/0.csv", SMALL)
    save("elsewhere/0.csv", "voter,item\n2,b\n")
    Path("out/feb").symlink_to("../elsewhere")
    Path("out/latest").symlink_to("jan")
    assert sorted(read("out")) == sorted(read("out/*/*.csv")) == [("1", "a"), ("2", "b")]


@pytest.mark.parametrize("name", ["out", "out/*/*.csv"])
def test_a_dangling_link_is_refused(save, refusal, name):
    save("out/jan/0.csv", SMALL)
    Path("out/feb").symlink_to("../unmounted")
    assert "feb is a link to ../unmounted" in refusal(name)


def test_a_loop_of_links_is_refused(save, refusal):
    save("out/jan/0.csv", SMALL)
    Path("out/jan/up").symlink_to("..")
    assert "a folder that holds it" in refusal("out")


@pytest.mark.parametrize("name", ["out", "out/*/*.csv"])
def test_an_unreadable_folder_is_refused(save, refusal, monkeypatch, name):
    def denying(lister):  # Modes don't bind root, who runs the tests in CI.
        def listed(path):
            if str(path).rstrip("/").endswith("feb"):
                raise PermissionError(13, "Permission denied", str(path))
            return lister(path)

        return listed

    save("out/jan/0.csv", SMALL)
    save("out/feb/0.csv", LARGE)
    with monkeypatch.context() as patch:
        for lister in ("listdir", "scandir"):
            patch.setattr(os, lister, denying(getattr(os, lister)))
        message = refusal(name)
    assert "Permission denied" in message and "feb" in message


def test_checks_count_the_parts(save, tmp_path):
    for number in range(3):
        save(f"out/{number}.csv", f"score,label\n{number},{number % 2}\n")
    checks = bl.curve(tmp_path / "out").checks.filter("name = 'parts_read'")
    assert checks.select("severity, count").fetchall() == [("note", 3)]


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
@pytest.mark.parametrize("content", [SMALL.encode(), gzip.compress(b'[\n {"voter": 1, "item": "a"}]', mtime=0)])
def test_standard_input(read, monkeypatch, name, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read(name) == [("1", "a")]


def test_the_command_reads_a_pipe():
    run = blocklift("curve", "-", "--table", "metrics", "--format", "json", input="score,label\n2,1\n1,0\n")
    assert '"roc_auc": 1.0' in run.stdout, run.stderr
