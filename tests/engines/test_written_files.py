"""`export` against the files that real engines write."""

from contextlib import closing

import pytest

from blocklift_sql.inputs.sources import open_source
from blocklift_sql.inputs.workspace import Workspace
from tests.support import HOSTILE_LABELS

LABELS = [
    *HOSTILE_LABELS,
    '"big',
    'disk 5"',
    "a,b",
    "a\tb",
    "a\nb",
    "a\r\nb",
    "end\\",
    'x,\\"y\\',
    "\\n",
    "a,\\b",
    None,
]
ROWS = [(str(number), label, "1") for number, label in enumerate(LABELS)]
NAMES = ["id", "label", "flag"]


def read_back(path, export):
    with closing(Workspace()) as workspace:
        source = open_source(workspace, path, "votes", export=export, columns=NAMES).load(NAMES)
        return workspace.connection.sql(f"from {source.relation} order by id::int").fetchall()


@pytest.mark.engines
@pytest.mark.xdist_group("postgres")
def test_postgres_copy(postgres, tmp_path):
    import psycopg

    with psycopg.connect(postgres.database) as connection, connection.cursor() as cursor:
        cursor.execute("create temp table labels (id text, label text, flag text)")
        cursor.executemany("insert into labels values (%s, %s, %s)", ROWS)
        with cursor.copy("copy labels to stdout") as copy:
            (tmp_path / "labels").write_bytes(b"".join(copy))
    assert read_back(tmp_path / "labels", "postgres") == ROWS


@pytest.mark.engines
@pytest.mark.xdist_group("spark")
def test_spark_csv(spark, tmp_path):
    values = ", ".join(
        "({})".format(", ".join("null" if cell is None else f"string(X'{cell.encode().hex()}')" for cell in row))
        for row in ROWS
    )
    spark.database.sql(f"values {values}").write.csv(str(tmp_path / "labels"))
    assert read_back(tmp_path / "labels", "spark") == ROWS
