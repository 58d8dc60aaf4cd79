"""The coded and packed plans, whole or in parts, give exactly the portable plan's counts."""

import numpy as np
import pandas as pd
import pytest

import blocklift_sql as bl
from blocklift_sql.analyses.audit import tuned
from blocklift_sql.analyses.audit.plan import plan_audit
from blocklift_sql.analyses.audit.tuned import alike, codes, voter_sums
from blocklift_sql.analyses.audit.tuned.context import Packing
from blocklift_sql.engines import open_engine, running
from blocklift_sql.inputs.sources import Source

pytestmark = [pytest.mark.engines, pytest.mark.usefixtures("as_if_large")]
COUNTS = {
    "stratum_totals": "block_id, stratum, label_number",
    "pair_sums_0": "block_id, label_number",
    "impact_totals": "slice, grouping_number, block, item",
    "voter_sums": "slice, grouping_number, block, label_number",
    "input_checks": "name, message",
}


def assert_plans_agree(votes, **settings):
    result = bl.audit(votes, **settings)
    with running(open_engine(result.settings)) as engine:
        portable = plan_audit(engine, result.settings, Source.load, is_compact=False)
        for model, order in COUNTS.items():
            expected = engine.table(portable, model).order(order).df()
            assert len(expected)
            actual = result._engine.table(result.plan, model).order(order).df()
            is_exact = model not in ("stratum_totals", "pair_sums_0") and "amount" not in settings
            pd.testing.assert_frame_equal(actual, expected, check_exact=is_exact, check_dtype=False, rtol=1e-12)


@pytest.fixture(params=["as chosen", "in parts", "not packed, in parts"])
def each_plan(request, monkeypatch):
    """Forces the plans that only large inputs would choose."""
    if "in parts" in request.param:
        monkeypatch.setattr(voter_sums, "BYTES_PER_PART", 1500)
    if "not packed" in request.param:
        monkeypatch.setattr(Packing, "pays", lambda *_: False)


def random_world(seed, attributes=12):
    rng = np.random.default_rng(seed)
    rows = 3000
    votes = pd.DataFrame(
        {
            "voter_id": rng.zipf(1.4, rows) % 60,
            "item_id": rng.integers(0, 45, rows),
            "selected": rng.choice([0, 1, np.nan], rows, p=[0.7, 0.25, 0.05]),
            "day": rng.integers(0, 3, rows),
            "copies": rng.integers(0, 9, rows),
        }
    )
    voters = pd.DataFrame(
        {"voter_id": range(55), "block": rng.choice([*"ABC", None], 55), "age": rng.integers(0, 2, 55)}
    )
    items = pd.DataFrame({"item_id": rng.integers(0, 40, 200), "attribute": rng.integers(0, attributes, 200)})
    return votes, {"voters": voters, "items": items.assign(cluster=items.item_id % 3)}


@pytest.mark.parametrize(
    ("seed", "settings"),
    list(
        enumerate(
            [
                {},
                {"count": "copies"},
                {"slice_by": "day", "where": "copies > 2"},
                {"strata": "day", "block": ["block", "age"]},
                {"placebo": 2, "latest": "day"},
                {"voter": "'v' || voter_id", "voters_key": "'v' || voter_id"},
            ]
        )
    ),
)
def test_plans_agree_on_random_worlds(seed, settings, each_plan):
    votes, tables = random_world(seed)
    assert_plans_agree(votes, **tables, **settings)


@pytest.mark.parametrize("busiest", [1, 2, 63, 64, 2**13 - 1, 2**17 - 1, 2**17, 2**26 - 1, 2**31 - 1])
def test_a_full_lane_does_not_carry(busiest, monkeypatch):
    monkeypatch.setattr(Packing, "pays", lambda *_: True)
    bits = busiest.bit_length()
    labels = min(2 * (53 // bits) + 1, 60)
    votes = pd.DataFrame({"voter_id": [1, 2, 3], "block": list("AAB"), "item_id": [1, 1, 2], "shown": busiest})
    votes["selected"] = [busiest, 0, busiest // 2]
    items = pd.DataFrame({"item_id": [1] * labels + [2], "attribute": [*range(labels), 1]})
    assert_plans_agree(votes, items=items, exposed="shown")


def test_plans_agree_where_each_item_is_a_label():
    votes, tables = random_world(0)
    votes["item_id"] = range(len(votes))
    assert_plans_agree(votes, voters=tables["voters"], attribute="item_id")


@pytest.mark.parametrize("spelling", ["v{}", "v{} ", "\u00a0v{}", "\\N", "é{}"])
def test_text_ids_are_cleaned_if_even_one_needs_it(tmp_path, spelling):
    votes, tables = random_world(0)
    for table, column in [
        (votes, "voter_id"),
        (votes, "item_id"),
        (tables["voters"], "voter_id"),
        (tables["items"], "item_id"),
    ]:
        table[column] = "v" + table[column].astype(str)
    votes.loc[len(votes) - 1, ["voter_id", "item_id", "selected"]] = spelling.format(1), spelling.format(2), 1
    votes.to_parquet(tmp_path / "votes.parquet")
    assert_plans_agree(tmp_path / "votes.parquet", **tables)


def flat_world(seed):
    votes, _ = random_world(seed)
    blocks, topics = np.array([*"ABC", None]), np.array([*"xyz", None])
    votes = votes.assign(
        block=blocks[votes.voter_id % 4], attribute=topics[votes.item_id % 4], cluster=votes.item_id % 5
    )
    return votes.assign(
        day=votes.day.astype("Int64").where(votes.copies > 0) * 5, spend=votes.selected * votes.copies / 3
    )


@pytest.mark.parametrize(
    ("change", "settings"),
    [
        ({}, {"slice_by": "day", "strata": "copies"}),
        ({"attribute": lambda rows: rows.copies % 2}, {"selections_only": True, "slice_by": "copies > 4"}),
        ({}, {"item": "'i' || item_id", "voter": "'v' || voter_id", "latest": "copies"}),
        ({}, {"slice_by": "day", "placebo": 2, "count": "copies"}),
        ({"attribute": "x", "cluster": None}, {"amount": "spend", "slice_by": "day"}),
        ({"attribute": lambda rows: rows.attribute.where(rows.copies > 1, "w")}, {"latest": "day"}),
        ({"attribute": lambda rows: rows.attribute.where(rows.copies > 1, " " + rows.attribute)}, {}),
        ({"block": lambda rows: rows.block.where(rows.copies > 1)}, {}),
        ({"cluster": lambda rows: rows.cluster.where(rows.copies > 1)}, {}),
        ({"block": lambda rows: rows.block.where(rows.day.fillna(0) > 0, "D")}, {"slice_by": "day"}),
    ],
)
def test_plain_keys_agree_on_flat_tables(change, settings, tmp_path):
    flat_world(1).assign(**change).to_parquet(tmp_path / "votes.parquet")
    assert_plans_agree(tmp_path / "votes.parquet", **settings)


def test_items_with_several_descriptions_are_not_each_paired_with_every_code(tmp_path):
    flat_world(1).assign(attribute=lambda rows: "size " + rows.copies.astype(str)).to_parquet(tmp_path / "v.parquet")
    result = bl.audit(tmp_path / "v.parquet")
    engine = result._engine
    assert result.plan.context.item_key[1:]
    engine.forget("coded_votes")
    with engine.workspace.joining_as_written():
        [(_, steps)] = engine.workspace.connection.execute(
            f"explain {engine.query(result.plan, 'coded_votes')}"
        ).fetchall()
    assert "join" in steps.lower()
    assert "cross" not in steps.lower()


@pytest.mark.parametrize("settings", [{"count": "copies", "strata": "day"}, {"amount": "spend"}])
def test_voter_totals_alone_agree_where_there_are_no_labels(settings):
    votes = flat_world(2).drop(columns=["attribute", "cluster"])
    assert_plans_agree(votes, **settings)


def test_voters_whose_ids_share_a_hash_stay_apart(monkeypatch):
    def with_weak_hash(engine, plan):
        engine.workspace.connection.execute("create macro hash(id) as length(id)")
        return codes.with_coded_totals(engine, plan)

    monkeypatch.setattr(tuned, "with_coded_totals", with_weak_hash)
    assert_plans_agree(flat_world(3), voter="if(voter_id = 1, 'a hash of its own', 'v' || voter_id)")


def test_plans_agree_where_voters_ids_are_far_apart(monkeypatch, tmp_path):
    monkeypatch.setattr(alike, "LEAST_SAVING", np.inf)
    monkeypatch.setattr(codes, "LONGEST_ARRAY", 0)
    votes = flat_world(3)
    votes.astype({"selected": "Int64"}).to_parquet(tmp_path / "votes.parquet")
    assert_plans_agree(tmp_path / "votes.parquet")
    votes, tables = random_world(3)
    assert_plans_agree(votes.assign(block=votes.day), items=tables["items"], paired=True)


@pytest.mark.parametrize("name", ["votes.csv", "votes.jsonl"])
def test_text_is_counted_as_integers_only_if_every_cell_is_one(name, tmp_path):
    votes = flat_world(4).dropna(subset="selected").astype({"voter_id": object, "selected": int})
    votes.iloc[-3:, 0] = ["007", "7.0", "+7"]
    file = tmp_path / name
    votes.to_csv(file, index=False) if name.endswith("csv") else votes.to_json(file, orient="records", lines=True)
    assert_plans_agree(file)


@pytest.mark.parametrize("settings", [{}, {"slice_by": "day", "strata": "copies > 4"}])
def test_packed_selections_agree(settings):
    votes, tables = random_world(5)
    assert_plans_agree(votes, **tables, selections_only=True, **settings)


@pytest.mark.parametrize("by_own_cell", [True, False])
def test_independent_rows_without_a_block_are_counted(by_own_cell, monkeypatch):
    monkeypatch.setattr(codes, "_has_blocks_as_written", lambda _: by_own_cell)
    assert_plans_agree(flat_world(6), independent_rows=True, slice_by="day")


def test_an_expression_that_varies_between_passes_is_refused():
    with pytest.raises(bl.InputError, match=r"gave other rows when it was read again.*random\(\)"):
        bl.audit(flat_world(7).assign(voter_id=range(3000), block="A"), where="random() < 0.5")


def test_placebo_shuffles_differ_and_favour_no_voter():
    votes = pd.DataFrame({"voter_id": range(40), "block": [*"AB"] * 20, "selected": [0, 0, 0, 1] * 10})
    result = bl.audit(votes, placebo=400)
    dealt = result._engine.table(result.plan, "membership").filter("grouping_number > 0").df()
    in_a = dealt.pivot(index="grouping_number", columns="voter", values="block") == "A"
    assert (in_a.sum(axis=1) == 20).all()
    assert not in_a.duplicated().any()
    assert in_a.mean().between(0.4, 0.6).all()


def repeated_ballots(seed):
    """Thirty ballots, each cast by up to forty voters, with a preference strong enough to have echoes."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.integers(0, [30, 3, 9, 2, 4], (330, 5)), columns=["ballot", "block", "item_id", "day", "n"])
    rows["selected"] = np.where(rng.random(330) < np.where((rows.block == 1) & (rows.item_id < 4), 0.9, 0.2), 1.0, 0.0)
    rows.loc[::37, "selected"] = np.nan
    voters = pd.DataFrame({"ballot": np.arange(30).repeat(rng.integers(1, 40, 30))}).reset_index(names="voter_id")
    votes = rows.merge(voters).astype({"voter_id": "Int64"})
    votes.loc[votes.voter_id < 3, "voter_id"] = None
    items = pd.DataFrame({"item_id": [*range(9), 0, 1, 2], "attribute": [*"aaaabbbbb", *"ccc"]})
    return votes.assign(spend=votes.selected * votes.n), items


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"strata": "day", "count": "n", "voter": "'v' || voter_id"},
        {"amount": "spend", "reference": "0", "where": "n > 0"},
    ],
)
def test_alike_voters_are_counted_once_for_all(settings, monkeypatch):
    votes, items = repeated_ballots(len(settings))
    merged = bl.audit(votes, items=items, paired=True, **settings)
    assert len(merged._engine.table(merged.plan, "vote_rows")) < len(votes) / 5
    monkeypatch.setattr(alike, "LEAST_SAVING", np.inf)
    each = bl.audit(votes, items=items, paired=True, **settings)
    for name in each.tables:
        pd.testing.assert_frame_equal(merged.table(name).df(), each.table(name).df(), rtol=1e-9)
    assert merged.summary() == each.summary()


def test_alike_voters_are_not_merged_on_rows_that_vary():
    with pytest.raises(bl.InputError, match="gave other rows when it was read again"):
        votes = pd.DataFrame({"voter_id": np.arange(400_000) // 8, "block": np.arange(400_000) % 8, "selected": 1})
        bl.audit(votes, paired=True, where="random() < 0.5")
