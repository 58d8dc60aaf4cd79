"""Counting rejections in place of selections changes no finding but its direction."""

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import blocklift_sql as bl
from tests.audit import worlds

OPTIONS = {
    "plain": {},
    "reference": {"reference": "south"},
    "strata": {"strata": "round"},
    "targets": {"targets": worlds.TARGETS},
    "combined": {"reference": "west", "strata": "round", "targets": worlds.TARGETS},
}
KEYS = ["slice", "kind", "block", "label", "attribute", "cluster"]
UNCHANGED = ["verdict", "echo_of", "echoes", "basis", "evidence", "significant", "p_value", "q_value"]
OPPOSITE = {"favours": "avoids", "avoids": "favours"}


def judgements(result, name, *, mirrored=False):
    table = result.table(name).df()
    keys = [key for key in KEYS if key in table]
    table = table.set_index(keys).sort_index()
    kept = table.filter(UNCHANGED).assign(direction=table["direction"].replace(OPPOSITE if mirrored else {}))
    return kept.join(table.filter(["effect", "effect_low"]) ** (-1 if mirrored else 1))


# An example is two audits, and a smaller seed is no simpler a world, so failures aren't shrunk.
@pytest.mark.parametrize("name", OPTIONS)
@settings(max_examples=2, phases=[Phase.generate])
@given(first=st.integers(0, 10**6))
def test_negating_selected_only_reverses_directions(name, first):
    rough = [worlds.world(first + number) for number in range(12)]
    partisan = [worlds.partisan_world(first + number) for number in range(12, 18)]
    votes = pd.concat(rough + partisan, ignore_index=True)
    options = OPTIONS[name] | {"items": worlds.ALL_ITEMS, "slice_by": "world", "threads": 1}
    result, negated = (bl.audit(votes.assign(selected=flags), **options) for flags in (votes.selected, ~votes.selected))

    kinds = set(result.findings.df()["kind"])
    assert "block" in kinds
    assert kinds & {"attribute", "cluster"}
    for table in ["findings", "attribute_lift", "cluster_lift", "block_lift", "detection", "target_lift"]:
        pd.testing.assert_frame_equal(
            judgements(result, table), judgements(negated, table, mirrored=True), rtol=1e-6, atol=1e-12, obj=table
        )
