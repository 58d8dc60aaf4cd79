"""Odd shapes cost in proportion to the data that is used. Each runs in a process with capped memory and time."""

import os
import resource

import openpyxl
import pytest

from tests.support import blocklift


def capped_curve(source, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    options = ["--threads", 1, "--table", "metrics", "--format", "json", *arguments]
    return blocklift("curve", source, *options, preexec_fn=cap, env=environment)


@pytest.mark.parametrize(("width", "title"), [(5000, ""), (4000, "Scores\n")])
def test_a_wide_csv(tmp_path, width, title):
    header = ",".join([*(f"x{at}" for at in range(width)), "score", "label"])
    rows = (f"{'7,' * width}{number},{int(number > 4)}" for number in range(10))
    (tmp_path / "wide.csv").write_text(title + "\n".join([header, *rows]))
    run = capped_curve(tmp_path / "wide.csv")
    assert '"roc_auc": 1.0' in run.stdout, run.stderr


@pytest.mark.parametrize(("header", "arguments"), [("score,label\n", []), ("", ["--columns", "score,label"])])
def test_a_thousand_parts(tmp_path, header, arguments):
    for part in range(1000):
        rows = "".join(f"{part + at / 1000},{int(part > 499)}\n" for at in range(200))
        (tmp_path / f"part-{part}.csv").write_text(header + rows)
    run = capped_curve(tmp_path, *arguments)
    assert '"roc_auc": 1.0' in run.stdout, run.stderr


@pytest.mark.parametrize(("cell", "value"), [("XFD1048576", " "), ("ZZ900000", 1)])
def test_a_workbook_with_a_far_cell(tmp_path, cell, value):
    book = openpyxl.Workbook()
    for row in [["score", "label"], [1, 0], [2, 1]]:
        book.active.append(row)
    book.active[cell] = value
    book.save(tmp_path / "far.xlsx")
    run = capped_curve(tmp_path / "far.xlsx")
    assert run.returncode == 2
    assert f"reaches to {cell}" in run.stderr
