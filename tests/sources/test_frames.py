import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from blocklift_sql.inputs.sources import open_source

DATA = {"voter": [1, 2], " Item ": ["007", "b"]}
FRAMES = {
    "pandas": lambda: pd.DataFrame(DATA),
    "pandas with a named index": lambda: pd.DataFrame(DATA).set_index("voter"),
    "polars": lambda: pl.DataFrame(DATA),
    "lazy polars": lambda: pl.LazyFrame(DATA),
    "arrow": lambda: pa.table(DATA),
    "arrow batch": lambda: pa.record_batch(DATA),
    "arrow reader": lambda: pa.table(DATA).to_reader(),
    "relation": lambda: duckdb.from_arrow(pa.table(DATA)),
}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_a_frame_can_be_loaded_and_scanned_again(workspace, make):
    source = open_source(workspace, make(), "votes")
    assert source.columns == {"voter": "BIGINT", "Item": "VARCHAR"}
    assert source.load(["voter"]).live_relation is None
    for loaded in [source.load(["voter", "Item"]), source.load(["Item", "voter"])] * 2:
        assert workspace.connection.sql(f"select voter, item from {loaded.relation}").fetchall() == [
            (1, "007"),
            (2, "b"),
        ]


def test_a_duplicate_column_matters_only_when_it_is_used(load, refusal):
    frame = pd.DataFrame([[1, 2, 3]], columns=["a", "b", "b"])
    assert "a" in load(frame, ["a"]).columns
    assert "the votes frame has more than one column named 'b'" in refusal(frame, ["b"])


def test_something_else_is_refused(refusal):
    assert "votes is a list, which is not a source" in refusal([1, 2])


def test_polars_and_relations_need_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import duckdb, polars
from blocklift_sql.inputs.sources import open_source
from blocklift_sql.inputs.workspace import Workspace
workspace = Workspace()
for frame in polars.DataFrame({"a": ["x"]}), duckdb.sql("select 'y' as a"):
    source = open_source(workspace, frame, "votes").load(["a"])
    print(workspace.connection.sql("from " + source.relation).fetchall())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.stdout.split() == ["[('x',)]", "[('y',)]"], done.stderr
