"""Every statistic of an audit against an independent reference, on seeded worlds."""

from functools import cache

import pandas as pd
import pytest

import blocklift_sql as bl
from blocklift_sql.output.rows import records
from tests.audit import reference, worlds

LIFT_TABLES = ["attribute_lift", "cluster_lift", "block_lift"]
NOT_COMPARED = {"slice", "attribute", "cluster", "reason", "evidence"}
SEEDS = range(50)
SETTINGS = {
    "plain": {},
    "reference": {"reference": "south"},
    "strata": {"strata": "round"},
    "independent_rows": {"independent_rows": True},
    "targets": {"targets": worlds.TARGETS},
    "strict": {"confidence_level": 0.99, "alpha": 0.002},
    "loose": {"confidence_level": 0.6, "alpha": 0.3},
    "combined": {"reference": "west", "strata": "round", "targets": worlds.TARGETS, "alpha": 0.2},
    "independent_strata": {"independent_rows": True, "strata": "round"},
}
world = cache(worlds.world)


def run(votes, **settings):
    if settings.get("independent_rows"):
        votes = votes.drop(columns="voter_id")
    result = bl.audit(votes, items=worlds.ITEMS, threads=1, **settings)
    return {name: records(result.table(name)) for name in [*LIFT_TABLES, "detection", "findings"]}


@cache
def sliced(name):
    return run(pd.concat(map(world, SEEDS), ignore_index=True), slice_by="world", **SETTINGS[name])


@cache
def expected(name, seed):
    return reference.audit(world(seed), worlds.ITEMS, **SETTINGS[name])


def agrees(column, actual, wanted):
    if actual is None or wanted is None or isinstance(wanted, str):
        return actual == wanted
    if isinstance(wanted, reference.Between):
        return wanted.low * (1 - 1e-9) - 1e-12 <= actual <= wanted.high * (1 + 1e-9) + 1e-12
    if column in ("p_value", "q_value"):
        return max(actual, 1e-12) == pytest.approx(max(wanted, 1e-12), rel=0.01, abs=0)
    return actual == pytest.approx(wanted, rel=1e-9, abs=1e-12)


def disagreements(rows, cells):
    actual = {(row["block"], row.get("attribute", row.get("cluster"))): row for row in rows}
    wanted = {(cell["block"], cell.get("label")): cell for cell in cells}
    assert len(rows) == len(cells)
    assert actual.keys() == wanted.keys()
    return [
        (key, column, value, wanted[key].get(column))
        for key, row in actual.items()
        for column, value in row.items()
        if column not in NOT_COMPARED and not agrees(column, value, wanted[key].get(column))
    ]


@pytest.mark.parametrize("table", [*LIFT_TABLES, "detection"])
@pytest.mark.parametrize("name", SETTINGS)
def test_each_slice_matches_the_reference(name, table):
    for seed in SEEDS:
        rows = [row for row in sliced(name)[table] if row["slice"] == str(seed)]
        assert disagreements(rows, expected(name, seed)[table]) == [], f"world {seed}"


@pytest.mark.parametrize("seed", [2, 7])
@pytest.mark.parametrize("name", SETTINGS)
def test_an_unsliced_audit_matches_the_reference(name, seed):
    actual = run(world(seed), **SETTINGS[name])
    for table, cells in expected(name, seed).items():
        assert disagreements(actual[table], cells) == [], table


def test_a_target_that_nobody_selected_in_the_shared_strata_is_skipped():
    actual = run(world(47), **SETTINGS["combined"])
    assert disagreements(actual["detection"], expected("combined", 47)["detection"]) == []


@pytest.mark.parametrize("name", SETTINGS)
def test_findings_are_exactly_the_detected_and_partially_detected_cells(name):
    columns = ["slice", "block", "direction", "lift", "effect", "q_value", "verdict"]
    cells = [
        (kind, None if kind == "block" else row[kind], *(row[column] for column in columns))
        for kind in ("attribute", "cluster", "block")
        for row in sliced(name)[f"{kind}_lift"]
        if row["verdict"] in ("detected", "partially_detected")
    ]
    findings = [
        (row["kind"], None if row["kind"] == "block" else row["label"], *(row[column] for column in columns))
        for row in sliced(name)["findings"]
    ]
    assert cells
    assert sorted(findings, key=repr) == sorted(cells, key=repr)


def expected_rows(name, tables):
    return [row for seed in SEEDS for table in tables for row in expected(name, seed)[table]]


@pytest.mark.parametrize("name", SETTINGS)
def test_the_worlds_reach_every_verdict_in_both_directions(name):
    reached = {(cell["verdict"], cell.get("direction")) for cell in expected_rows(name, LIFT_TABLES)}
    assert reached >= {(tier, direction) for tier in reference.TIERS for direction in ("favours", "avoids")}


@pytest.mark.parametrize("basis", ["scan", "targets"])
def test_the_worlds_reach_every_block_verdict(basis):
    rows = [row for name in SETTINGS for row in expected_rows(name, ["detection"])]
    assert {row["verdict"] for row in rows if row["basis"] == basis} == set(reference.TIERS)


@pytest.mark.parametrize("name", ["plain", "reference", "strata"])
def test_the_worlds_reach_every_corner(name):
    cells = expected_rows(name, LIFT_TABLES)
    for corner in ("too_few_voters", "unselected", "selects_little_else"):
        assert any(cell.get(corner) for cell in cells), corner
    assert {cell.get("effect") for cell in cells} >= {None, 0.01, 1, 100}
    assert {cell["rate"] for cell in cells} >= {0, 1}
    assert {cell["rest_rate"] for cell in cells} >= {None, 0, 1}
