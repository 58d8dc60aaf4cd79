"""Two groups compared: against statsmodels and tea-tasting, with amounts, pairs and controls."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import tea_tasting as tt
from statsmodels.stats.contingency_tables import StratifiedTable

import blocklift_sql as bl
from tests.support import TINY, assert_same_results, blocklift, check_counts, one_vote_each, row, write


def sessions(seed, users=3000):
    """Users differ in how often they come, click and spend. Arm b does a fifth more of both."""
    random = np.random.default_rng(seed)
    user = np.repeat(np.arange(users), 1 + random.poisson(3, users))
    keenness = random.gamma(4, 1 / 4, users)[user] * np.where(user % 2, 1.2, 1)
    clicked = (random.random(user.size) < 0.15 * keenness).astype(int)
    spend = clicked * random.lognormal(2, 0.7, user.size).round(2)
    return pd.DataFrame({"voter_id": user, "block": np.where(user % 2, "b", "a"), "clicked": clicked, "spend": spend})


def limits(cell, name):
    return [cell[f"{name}_low"], cell[f"{name}_high"]]


def assert_alike(ours, theirs, share=0.04):
    """Each limit within this share of the interval's width. The methods agree only in large samples."""
    assert list(ours) == pytest.approx(list(theirs), abs=share * (theirs[1] - theirs[0]))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("setting", "column"), [("selected", "clicked"), ("amount", "spend")])
def test_ratio_and_difference_agree_with_statsmodels_and_tea_tasting(seed, setting, column):
    rows = sessions(seed)
    cell = row(bl.audit(rows, **{setting: column}, reference="a").block_lift, block="b")

    design = sm.add_constant((rows.block == "b").astype(float))
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": rows.voter_id}}
    ratio = sm.GLM(rows[column], design, sm.families.Poisson()).fit(**robust)
    difference = sm.OLS(rows[column], design).fit(**robust)
    assert cell["rate_ratio"] == pytest.approx(np.exp(ratio.params.iloc[1]))
    assert cell["difference"] == pytest.approx(difference.params.iloc[1])
    assert_alike(limits(cell, "rate_ratio"), np.exp(ratio.conf_int().iloc[1].to_numpy()))
    assert_alike(limits(cell, "difference"), difference.conf_int().iloc[1].to_numpy())

    users = rows.groupby(["voter_id", "block"])[column].agg(total="sum", sessions="size").reset_index()
    theirs = tt.Experiment(variant="block", rate=tt.RatioOfMeans("total", "sessions")).analyze(users, "a")["rate"]
    assert cell["rate_ratio"] == pytest.approx(1 + theirs.rel_effect_size)
    assert_alike(limits(cell, "rate_ratio"), [1 + theirs.rel_effect_size_ci_lower, 1 + theirs.rel_effect_size_ci_upper])
    assert_alike(limits(cell, "difference"), [theirs.effect_size_ci_lower, theirs.effect_size_ci_upper])


def stories(seed, count=400):
    random = np.random.default_rng(seed)
    story, arm = np.divmod(np.arange(2 * count), 2)
    shown = random.integers(500, 4000, story.size)
    rate = random.lognormal(-4, 0.7, count)[story] * random.lognormal(0, 0.2, story.size) * np.where(arm, 0.9, 1)
    return pd.DataFrame({"voter_id": story, "block": arm, "shown": shown, "selected": random.binomial(shown, rate)})


def test_a_paired_ratio_agrees_with_statsmodels():
    rows = stories(0)
    cell = row(bl.audit(rows, paired=True, exposed="shown").block_lift, block="1")
    tables = [np.c_[pair.selected, pair.shown - pair.selected][::-1] for _, pair in rows.groupby("voter_id")]
    assert cell["rate_ratio"] == pytest.approx(StratifiedTable(tables).riskratio_pooled)
    design = np.c_[rows.block, pd.get_dummies(rows.voter_id, dtype=float)]
    model = sm.GLM(rows.selected, design, sm.families.Poisson(), exposure=rows.shown)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": rows.voter_id, "use_correction": False})
    assert_alike(limits(cell, "rate_ratio"), np.exp(fit.conf_int().iloc[0].to_numpy()), share=0.06)


def test_pairs_that_never_disagree_do_not_claim_certainty():
    rows = pd.DataFrame({"voter_id": np.arange(16) // 2, "block": ["a", "b"] * 8, "selected": np.arange(16) // 8})
    cell = row(bl.audit(rows, paired=True).block_lift, block="a")
    assert cell["rate_ratio_low"] < 0.8 < 1.25 < cell["rate_ratio_high"]


def test_amounts_are_summed_and_need_no_yes_or_no():
    rows = pd.DataFrame({"voter_id": range(5), "block": list("AABBB"), "stars": [5, 4, 1, 2, None], "item_id": 1})
    result = bl.audit(rows, amount="stars")
    cell = row(result.block_lift, block="A")
    assert [cell[name] for name in ("selected", "exposed", "rest_selected", "global_selected")] == [9, 2, 3, 12]
    assert [cell[name] for name in ("rate", "lift", "difference", "extra")] == pytest.approx([4.5, 1.5, 3, 6])
    assert {cell[name] for name in ("odds_ratio", "wilson_low", "wilson_high", "max_lift")} == {None}
    assert check_counts(result)["rows_missing_flag"] == 1


def test_the_unit_of_an_amount_and_the_shape_of_its_rows_change_no_verdict():
    rows = sessions(0, 300).assign(voter_id=lambda rows: range(len(rows)), spend=lambda rows: rows.spend.round(-1))
    expected = bl.audit(rows, amount="spend")
    counted = rows.value_counts(["block", "spend"]).reset_index()
    assert_same_results(
        bl.audit(counted, amount="spend", count="count", independent_rows=True), expected, ["block_lift"], 1e-7
    )
    cents = bl.audit(rows, amount="spend * 100").block_lift.select("p_value, effect").fetchall()
    assert np.array(cents) == pytest.approx(np.array(expected.block_lift.select("p_value, effect").fetchall()))


def test_one_huge_amount_is_no_finding():
    rows = one_vote_each(A=(0, 500), B=(0, 500)).assign(spend=[1e9, *[1] * 999])
    assert len(bl.audit(rows, amount="spend").findings) == 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1,A,-5\n2,B,1\n", [], "numbers from 0 up.*It holds '-5'.*`where`"),
        ("1,A,$5\n2,B,1\n", [], r"no currency sign.*It holds '\$5'"),
        ("1,A,inf\n2,B,1\n", [], "It holds 'inf'"),
        ("1,A,0\n2,B,0\n", [], "is 0 in every row"),
        ("1,A,1\n1,B,2\n", [], 'voter "1" is in "A" and "B".*set paired'),
        ("1,A,1\n2,B,2\n", ["--paired"], "no voter is in more than one block"),
        ("1,A,1\n2,B,2\n", ["--reference", "control"], "no block \"control\". The blocks are 'A', 'B'"),
        ("1,A,1\n2,B,2\n", ["--reference", "all items"], 'no block "all items"'),
        ("1,A,1\n2,B,2\n", ["--reference", "A", "--reference", "B"], "only one reference"),
        ("1,A,1\n2,B,2\n", ["--selected", "spend > 0"], "Leave out selected or amount"),
    ],
)
def test_bad_input_names_its_cause_and_mend(tmp_path, text, options, message):
    file = write(tmp_path, votes="voter_id,block,spend\n" + text)["votes"]
    run = blocklift("audit", file, "--amount", "spend", *options)
    assert run.returncode == 2
    assert re.search(message, run.stderr), run.stderr


def test_a_control_that_is_listed_but_has_no_rows_is_an_error():
    votes = one_vote_each(A=(1, 3), B=(1, 3), control=(1, 3))
    voters = votes[["voter_id", "block"]]
    with pytest.raises(bl.InputError, match=r'reference: block "control" has no rows.*where'):
        bl.audit(votes.drop(columns="block"), voters=voters, reference="control", where="block <> 'control'")


def test_each_block_column_can_have_its_own_reference():
    votes = one_vote_each(A=(30, 40), B=(10, 40), C=(20, 40)).assign(plan=["free", "paid", "trial"] * 40)
    columns = {"block": ["block", "plan"]}

    def rests(reference):
        table = bl.audit(votes, **columns, reference=reference).block_lift
        return dict(table.select("block, rest_exposed").fetchall())

    assert rests({"block": "B", "plan": "free"}) == {"A": 40, "B": 0, "C": 40, "free": 0, "paid": 40, "trial": 40}
    assert rests(["block=B", "plan=free"]) == rests({"block": "B", "plan": "free"})
    assert rests("B") == rests({"block": "B"}) == {"A": 40, "B": 0, "C": 40, "free": 80, "paid": 80, "trial": 80}
    with pytest.raises(bl.InputError, match="Did you mean 'plan'"):
        rests({"plann": "free"})
    with pytest.raises(bl.InputError, match='no block "B"'):
        rests({"plan": "B"})


def test_where_reads_voters_and_items(tmp_path):
    files = write(
        tmp_path,
        votes="voter_id,item_id,selected\n" + "".join(f"{v},{i},{(v + i) % 2}\n" for v in range(4) for i in range(3)),
        voters="voter_id,block,home,age\n0,A,x,17\n1,A,y,30\n2,B,x,40\n3,B,z,50\n",
        items="item_id,attribute,origin\n0,p,x\n0,q,x\n1,p,y\n2,q,z\n",
    )
    result = bl.audit(**files, where="age >= 18 and home <> origin")
    assert result.block_lift.select("block, exposed").fetchall() == [("A", 2), ("B", 4)]
    assert check_counts(result)["rows_filtered"] == 6
    with pytest.raises(bl.InputError, match=r'items\.csv has several values of "attribute"'):
        bl.audit(**files, where="attribute <> 'p'")
    assert len(bl.audit(TINY, where="block = 'north'").block_lift) == 1


def test_where_takes_voters_and_items_off_the_ballot():
    voters = pd.DataFrame({"voter_id": range(4), "block": list("AABB"), "age": [17, 30, 40, 50]})
    items = pd.DataFrame({"item_id": range(3), "cost": [1, 2, 9]})
    chosen = pd.DataFrame({"voter_id": [0, 1, 2, 2, 3], "item_id": [0, 0, 1, 2, 2]})
    log = {"voters": voters, "items": items, "selections_only": True}
    result = bl.audit(chosen, **log, where="age >= 18 and cost < 5")
    assert result.block_lift.select("block, selected, exposed").fetchall() == [("A", 1, 2), ("B", 1, 4)]
    assert check_counts(result)["rows_filtered"] == 3
    with pytest.raises(bl.InputError, match="must read one source"):
        bl.audit(chosen, **log, where="age > cost")
