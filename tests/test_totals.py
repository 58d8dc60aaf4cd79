"""Rows that sum up others are told by their arithmetic, in any position, under any label and from any source."""

import io

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import blocklift_sql as bl
from blocklift_sql.analyses import audit
from blocklift_sql.engines import open_engine
from blocklift_sql.inputs.sources import Source
from tests.support import check_counts, row, write

MAILING = {"independent_rows": True, "exposed": "sent", "selected": "won"}
PLAIN = ["north,tea,1000,200", "north,jam,500,40", "south,tea,700,60", "south,jam,900,35"]
HEADER = "block,attribute,sent,won"


def frame(*lines):
    return pd.read_csv(io.StringIO("\n".join(lines)))


def counts(result):
    return result.block_lift.select("block, selected, exposed").fetchall()


def found(rows, **settings):
    """The rows that the guard finds, and whether it is sure of each."""
    chosen = bl.AuditSettings(votes=rows, **settings)
    engine = open_engine(chosen)
    return (
        engine.table(audit.ANALYSIS.plan(engine, chosen, Source.load), "totals_rows")
        .select("figure, is_sure")
        .fetchall()
    )


@pytest.mark.parametrize("place", range(3))
def test_a_total_in_any_position_is_left_out_and_counted(tmp_path, place):
    lines = ["A,1000,200", "B,1000,100"]
    lines.insert(place, "All,2000,300")
    result = bl.audit(**write(tmp_path, votes="\n".join(["block,sent,won", *lines])), **MAILING)
    assert row(result.block_lift, block="A")["rate_ratio"] == pytest.approx(2)
    assert "left out" in result.summary()


@pytest.mark.parametrize(
    "totals",
    [
        pytest.param(["Total,tea,1700,260", "Total,jam,1400,75"], id="for each attribute"),
        pytest.param(["north,Total,1500,240", "south,Total,1600,95"], id="in the second column"),
        pytest.param(["north Total,,1500,240", "south Total,,1600,95"], id="subtotals"),
        pytest.param(["north Total,,1500,240", "south Total,,1600,95", "Grand Total,,3100,335"], id="a pivot table"),
        pytest.param(["north,,1500,240", "south,,1600,95", ",,3100,335"], id="a rollup"),
        pytest.param(
            ["north,All,1500,240", "south,All,1600,95", "All,tea,1700,260", "All,jam,1400,75", "All,All,3100,335"],
            id="a cube",
        ),
        pytest.param([",,3100,335"], id="no label"),
    ],
)
def test_subtotals_are_left_out(totals):
    result = bl.audit(frame(HEADER, *totals, *PLAIN), **MAILING)
    assert counts(result) == [("north", 240, 1500), ("south", 95, 1600)]
    assert check_counts(result)["rows_of_totals"] == len(totals)


def test_a_total_that_is_labelled_in_an_unused_column(tmp_path):
    files = write(tmp_path, votes="block,sent,won,note\n,2000,150,Grand total\nA,1000,100,\nB,1000,50,\n")
    assert row(bl.audit(**files, **MAILING).block_lift, block="A")["rate_ratio"] == pytest.approx(2)


@pytest.mark.parametrize(
    "totals", [["Insieme,tea,3100,335"], ["north Ergebnis,x,1500,240", "south Ergebnis,x,1600,95"]]
)
def test_a_row_that_only_adds_up_is_refused_until_totals_settles_it(totals):
    rows = frame(HEADER, *PLAIN, *totals)
    with pytest.raises(bl.InputError, match=r'is the sum of others in "sent" and "won".*Set totals to "drop"'):
        bl.audit(rows, **MAILING)
    assert counts(bl.audit(rows, **MAILING, totals="drop")) == [("north", 240, 1500), ("south", 95, 1600)]
    assert len(bl.audit(rows, **MAILING, totals="keep").block_lift) == 2 + len(totals)


def test_where_can_leave_totals_out_or_keep_only_them():
    rows = frame(HEADER, *PLAIN, "north,both,1500,240", "south,both,1600,95")
    for where in ("attribute <> 'both'", "attribute = 'both'"):
        assert counts(bl.audit(rows, **MAILING, where=where)) == [("north", 240, 1500), ("south", 95, 1600)]


def test_totals_of_an_outcome_and_of_amounts():
    outcomes = frame(
        "block,outcome,n", "A,hired,30", "A,refused,70", "A,Total,100", "B,hired,9", "B,refused,71", "B,Total,80"
    )
    result = bl.audit(outcomes, independent_rows=True, count="n", selected="outcome = 'hired'")
    assert counts(result) == [("A", 30, 100), ("B", 9, 80)]
    spend = frame("voter_id,block,spend", "1,A,10.10", "2,A,20.20", "3,B,0.70", "4,B,0", "Sum,,31.00")
    assert row(bl.audit(spend, amount="spend").block_lift, block="A")["global_selected"] == 31


def test_rules_and_curves_have_the_same_guard():
    cases = frame("plan,left,n", "free,yes,30", "free,no,70", "paid,yes,5", "paid,no,95", "All,yes,35", "All,no,165")
    assert check_counts(bl.rules(cases, antecedent="plan", consequent="left", count="n"))["baskets"] == 200
    scores = frame("score,label,n", "2,won,30", "2,lost,20", "2,total,50", "1,won,5", "1,lost,95", "1,total,100")
    assert row(bl.curve(scores, count="n", positive="won", threshold=2).metrics)["fp"] == 20


def test_a_total_added_under_a_live_view(tmp_path):
    [file] = write(tmp_path, votes="\n".join([HEADER, *PLAIN, ""])).values()
    connection = duckdb.connect()
    connection.execute(bl.sql(file, **MAILING))
    file.write_text(file.read_text() + "Total,,3100,335\n")
    assert connection.sql("select max(global_exposed), count(*) from blocklift.block_lift").fetchall() == [(3100, 2)]
    file.write_text(file.read_text().replace("Total,,", "Insieme,tea,"))
    assert connection.sql("select name from blocklift.checks where severity = 'error'").fetchall() == [
        ("ambiguous_totals",)
    ]


@pytest.mark.parametrize(
    "lines", [["A,x,1000,100", "B,x,1000,100"], ["A,x,50,5", "B,x,50,5", "C,x,50,5"], ["A,x,2,1", "B,x,1,1", "C,x,1,0"]]
)
def test_equal_blocks_and_tiny_figures_are_data(lines):
    assert found(frame(HEADER, *lines), **MAILING) == []


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(1, 4), st.sampled_from([3, 10, 200, 10**5]), st.booleans())
def test_an_honest_table_has_no_totals(seed, blocks, attributes, size, is_even):
    random = np.random.default_rng(seed)
    block, attribute = np.divmod(np.arange(blocks * attributes), attributes)
    sent = np.full(block.size, size) if is_even else random.integers(1, size, block.size)
    rows = pd.DataFrame({"block": block, "attribute": attribute, "sent": sent, "won": random.binomial(sent, 0.3)})
    assert found(rows, **MAILING) == []
