import csv
import io
import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import blocklift_sql as bl
from tests.support import FIXTURES, HOSTILE_LABELS, TINY, assert_same_results, blocklift, one_vote_each


def test_the_summary_leads_with_verdicts_and_fits_the_terminal():
    run = blocklift("demo")
    assert run.returncode == 0
    assert run.stdout.startswith('The selection rate is 86.9% for block "moon_sun" on attribute "sun"')
    assert "not causes" in run.stdout
    assert max(map(len, run.stdout.splitlines())) <= 100


def test_a_command_imports_only_what_it_runs():
    code = "import sys, atexit, blocklift_sql.cli as cli; atexit.register(lambda: print(*sys.modules)); cli.main()"
    loaded = subprocess.check_output([sys.executable, "-c", code, "audit", TINY], text=True).splitlines()[-1].split()
    assert "blocklift_sql.analyses.audit" in loaded
    unneeded = ("blocklift_sql.analyses.rules", "blocklift_sql.publishing", "sqlglot.generators.duckdb")
    assert not set(unneeded) & set(loaded)


def test_a_mistyped_command_is_given_the_nearest():
    assert "Did you mean 'views'?" in blocklift("veiws").stderr


def test_a_summary_is_the_same_before_and_after_the_tables_are_read():
    first, second = bl.audit(TINY), bl.audit(TINY)
    summary = first.summary()
    assert_same_results(first, second)
    assert second.summary() == summary


def test_a_clean_audit_reads_as_clean():
    opening = " ".join(bl.audit(one_vote_each(A=(20, 100), B=(21, 100))).summary().split())
    assert opening.startswith('No gap is beyond chance: the selection rate is 21.0% for block "B", against 20.0%')


def test_every_setting_of_an_audit_is_an_option():
    text = blocklift("audit", "--help").stdout
    for name in set(bl.AuditSettings.__struct_fields__) - {"votes"}:
        assert f"--{name.replace('_', '-')} " in text


def test_json_has_the_unrounded_rows_of_python():
    run = blocklift("audit", TINY, "--table", "attribute_lift", "--format", "json")
    assert [tuple(row.values()) for row in json.loads(run.stdout)] == bl.audit(TINY).attribute_lift.fetchall()


def test_out_writes_every_table(tmp_path):
    assert blocklift("audit", TINY, "--out", tmp_path / "out").stdout == ""
    result = bl.audit(TINY)
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == sorted(
        f"{name}.parquet" for name in result.tables
    )
    assert duckdb.read_parquet(str(tmp_path / "out/detection.parquet")).fetchall() == result.detection.fetchall()


def test_output_never_replaces_an_input(tmp_path):
    shutil.copy(FIXTURES / "tiny/voters.csv", tmp_path / "checks.csv")
    run = blocklift("audit", TINY, "--voters", "checks.csv", "--out", ".", "--format", "csv", cwd=tmp_path)
    assert (run.returncode, [file.name for file in tmp_path.iterdir()]) == (2, ["checks.csv"])
    assert "is an input" in run.stderr


def test_a_failed_write_leaves_no_file(tmp_path):
    (tmp_path / "checks.parquet").mkdir()
    with pytest.raises(bl.InputError, match="is a folder"):
        bl.audit(TINY).write(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["checks.parquet"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv"),
        ([TINY, "--block", "blok"], "Did you mean 'block'"),
        ([TINY, "--selected", "selected +"], "valid SQL expression"),
        ([TINY, "--selected", "1; drop table x"], "one valid SQL expression"),
        ([TINY, "--where", "nonsense(selected)"], "nonsense"),
        ([TINY, "--table", "finding"], "Did you mean 'findings'"),
        ([TINY, "--alpha", "5"], "alpha = 5.0 is not valid"),
        ([TINY, "--memory-limit", "lots"], "not a size"),
        ([TINY, "--eligible-by", "x"], "without selections_only"),
        ([], "No source"),
    ],
)
def test_bad_input_exits_with_two_and_no_traceback(tmp_path, arguments, message):
    run = blocklift("audit", *arguments, "--out", "out", cwd=tmp_path)
    assert (run.returncode, run.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in run.stderr
    assert "Traceback" not in run.stderr


def test_fail_on(tmp_path):
    one_vote_each(A=(300, 1000), B=(200, 1000)).to_csv(tmp_path / "votes.csv", index=False)
    statuses = [
        blocklift("audit", tmp_path / "votes.csv", "--fail-on", tier).returncode
        for tier in ("detected", "partially_detected")
    ]
    assert statuses == [0, 1]


def test_fail_on_a_gap_too_small_to_be_a_finding(tmp_path):
    one_vote_each(A=(2600, 5000), B=(2400, 5000)).to_csv(tmp_path / "votes.csv", index=False)
    assert blocklift("audit", tmp_path / "votes.csv", "--fail-on", "significant").returncode == 1
    assert not bl.audit(tmp_path / "votes.csv").reaches("partially_detected")
    assert not bl.audit(one_vote_each(A=(26, 50), B=(24, 50))).reaches("significant")


def test_a_project_file_is_relative_to_itself_and_options_override_it(tmp_path):
    run = blocklift("audit", TINY, "--attribute", "item_id", "--table", "checks", cwd=tmp_path)
    assert 'no attribute "fruit"' in run.stderr
    assert blocklift("audit", cwd=TINY.parent).returncode == 0


def test_an_unknown_key_gets_a_suggestion(tmp_path):
    (tmp_path / "blocklift.toml").write_text('votes = "v.csv"\nvoter_key = "id"\n')
    with pytest.raises(bl.InputError, match=r"blocklift\.toml: unknown setting 'voter_key'. Did you mean 'voters_key'"):
        bl.audit(tmp_path / "blocklift.toml")


def test_labels_stay_text_in_the_summary_and_in_every_printed_format(tmp_path):
    labels = [*HOSTILE_LABELS, "@SUM(A1)", "\x1b[31mred", "a|b"]
    votes = pd.concat(one_vote_each(**{label: (1, 3)}).assign(attribute=label, item_id=label) for label in labels)
    votes.rename(columns={"block": labels[0], "attribute": labels[1]}).to_csv(tmp_path / "v.csv", index=False)
    audit = [
        "audit",
        tmp_path / "v.csv",
        "--block",
        labels[0],
        "--attribute",
        labels[1],
        "--reference",
        labels[1],
    ]

    def printed(format):
        return blocklift(*audit, "--table", "attribute_lift", "--format", format).stdout

    assert {row["attribute"] for row in json.loads(printed("json"))} == set(labels)
    guarded = {f"'{label}" if label[0] in "=@" else label.replace("\x1b", r"\x1b") for label in labels}
    assert {row["block"] for row in csv.DictReader(io.StringIO(printed("csv")))} == guarded
    assert r"| a\|b | a\|b |" in printed("markdown")
    summary = " ".join(
        blocklift(*audit[:4], "--reference", labels[1], "--title", labels[-2] + labels[4]).stdout.split()
    )
    assert "[bold]" in summary
    assert "{{ 7*7 }}" in summary
    assert "\x1b" not in summary + printed("table")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_long_run_shows_progress_and_stops_cleanly(tmp_path, stop):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    (scratch := tmp_path / "scratch").mkdir()
    endless = "select 1 as voter_id, 'a' as block, 0 as selected from range(9000000000000) where hash(range) = 7"
    command = [
        sys.executable,
        "-m",
        "blocklift_sql",
        "audit",
        endless,
        "--database",
        "empty.duckdb",
        "--threads",
        "1",
    ]
    environment = os.environ | {"TMPDIR": str(scratch)}
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, cwd=tmp_path, env=environment | {"TERM": "xterm"}, stderr=terminal) as process:
        os.close(terminal)
        shown = read_until(screen, b"0:00:01")
        process.send_signal(stop)
        read_until(screen, b"Interrupted.")
    assert b"Reading the sources" in shown
    assert (process.returncode, list(scratch.iterdir())) == (130, [])


def read_until(screen, text):
    """Raises if the process ends first."""
    shown = b""
    while text not in shown:
        shown += os.read(screen, 4096)
    return shown


@pytest.mark.parametrize("column", ["comment-id", "show all", "explain it"])
def test_the_parser_logs_nothing_about_an_odd_column_name(tmp_path, column):
    one_vote_each(A=(1, 2), B=(1, 2)).rename(columns={"block": column}).to_csv(tmp_path / "v.csv", index=False)
    run = blocklift("audit", tmp_path / "v.csv", "--block", column)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_relation_outlives_its_result():
    assert len(bl.audit(TINY).attribute_lift.df()) == 4


def test_a_users_connection_is_left_as_it_was():
    def state():
        queries = ["from duckdb_settings()", "select table_name from information_schema.tables order by 1"]
        return [connection.sql(query).fetchall() for query in queries]

    connection = duckdb.connect()
    connection.execute(f"begin; create temp table votes as from '{FIXTURES / 'tiny/votes.csv'}'")
    before = state()
    result = bl.audit("votes", database=connection, voters=FIXTURES / "tiny/voters.csv", threads=1, memory_limit="1GB")
    assert_same_results(result, bl.audit(TINY), ["block_lift"])
    assert state() == before
    connection.execute("rollback")


def test_an_empty_source_is_not_the_working_folder():
    assert "voters is empty" in blocklift("audit", TINY, "--voters", "").stderr
