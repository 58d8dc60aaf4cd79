import duckdb
import numpy as np
import pytest

import blocklift_sql as bl
from blocklift_sql.output.rows import records
from blocklift_sql.simulation import writing
from tests.support import row

SEEDS = range(20)


def votes_of(project):
    return duckdb.read_parquet(str(project.parent / "votes.parquet"))


@pytest.mark.engines  # Too slow for the default run.
def test_the_acceptance_scenario_is_detected_for_twenty_seeds(tmp_path):
    lifts = []
    for seed in SEEDS:
        result = bl.audit(bl.simulate(tmp_path, "acceptance", seed))
        block = row(result.detection, block="earth_moon")
        assert (block["lift_tier"], block["verdict"]) == ("detected", "detected")
        lifts.append(
            [row(result.attribute_lift, block="earth_moon", attribute=name)["lift"] for name in ("earth", "moon")]
        )
    assert np.mean(lifts, axis=0) == pytest.approx([3.0, 2.6], abs=0.1)


@pytest.mark.engines
def test_earth_and_moon_finds_each_planted_block():
    blocks = [block for seed in SEEDS for block in records(bl.demo(seed).detection)]
    for name, lift in {"earth_moon": 1.62, "earth_only": 1.71, "moon_sun": 2.53}.items():
        runs = [block for block in blocks if block["block"] == name]
        assert np.mean([run["average_lift"] for run in runs]) == pytest.approx(lift, abs=0.06)
        assert {run["verdict"] for run in runs} <= {"detected", "partially_detected"}


def test_a_seed_gives_the_same_votes_in_one_part_or_many(tmp_path, monkeypatch):
    whole = votes_of(bl.simulate(tmp_path / "whole", seed=3)).fetchall()
    assert whole != votes_of(bl.simulate(tmp_path / "other", seed=4)).fetchall()
    monkeypatch.setattr(writing, "_VOTES_PER_PART", 5000)
    assert whole == votes_of(bl.simulate(tmp_path / "parts", seed=3)).fetchall()


def test_a_ballot_shows_fifty_different_items_and_selects_five(tmp_path):
    ballots = np.array(votes_of(bl.simulate(tmp_path)).fetchall()).reshape(250, 50, 3)
    assert {len(set(ballot[:, 1])) for ballot in ballots} == {50}
    assert set(ballots[:, :, 2].sum(axis=1)) == {5}


def test_free_size_ballots_follow_the_stated_odds(tmp_path):
    scenario = {
        "items": [{"count": 50, "attributes": ["x"]}, {"count": 50}],
        "blocks": [
            {"name": "a", "voters": 200, "targets": ["x"], "preference": 1.0},
            {"name": "b", "voters": 200},
        ],
        "base_rate": 0.2,
        "appeal": 0,
    }
    cell = row(bl.audit(bl.simulate(tmp_path, scenario)).attribute_lift, block="a")
    assert (cell["rest_rate"], cell["odds_ratio"]) == pytest.approx((0.2, np.e), rel=0.04)


def test_real_data_is_not_overwritten(tmp_path):
    (tmp_path / "voters.csv").write_text("precious")
    with pytest.raises(bl.InputError, match="was not simulated"):
        bl.simulate(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["voters.csv"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"balots": 3}, "Did you mean 'ballots'"),
        ({"ballot_size": 99}, "need 99 items"),
        ({"taste": -1}, "taste"),
    ],
)
def test_a_bad_scenario_is_explained(tmp_path, change, message):
    with pytest.raises(bl.InputError, match=message):
        bl.simulate(tmp_path, {"items": [{"count": 60}], "blocks": [{"name": "a", "voters": 2}], **change})
