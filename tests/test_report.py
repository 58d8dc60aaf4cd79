"""Reports, as files and as Chromium shows them."""

import html
import re
import shutil
import tomllib

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import blocklift_sql as bl
from tests import real_data
from tests.engines import cases
from tests.support import FIXTURES, HOSTILE_LABELS, TINY, assert_same_results, blocklift, one_vote_each

# Each pair of visible chart labels that overlap, and each label that sticks out of its drawing.
MISPLACED_LABELS = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")]
        .filter(text => text.getAttribute("opacity") !== "0")
        .flatMap(text => text.children.length ? [...text.children] : [text])
        .map(text => [text.textContent, text.getBoundingClientRect()]).filter(([, box]) => box.width);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2.5
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2.5;
    return labels.flatMap(([text, box], place) => [
        ...(box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom
            ? [text] : []),
        ...labels.slice(place + 1).filter(([, other]) => overlap(box, other)).map(([other]) => text + " / " + other),
    ]);
})"""


def hostile_audit():
    tables, settings = cases.hostile_labels()
    return bl.audit(**tables, **settings)


def hostile_rules():
    return bl.rules(pd.DataFrame({"item": [HOSTILE_LABELS[:5], HOSTILE_LABELS[5:]] * 9}), max_length=2)


def hostile_curve():
    rows = pd.DataFrame({"score": range(36), "label": [0, 1] * 18, "model": np.repeat(HOSTILE_LABELS[:6], 6)})
    return bl.curve(rows, slice_by="model", cost=1, value=3)


def hostile_uplift():
    rows = pd.DataFrame({"score": range(72), "label": [0, 1, 1] * 24, "model": np.repeat(HOSTILE_LABELS[:6], 12)})
    return bl.curve(rows, treatment="score % 2", outcome=HOSTILE_LABELS[0], slice_by="model", bins=3, cost=1, value=3)


def crowded():
    """200 blocks and 2,000 attributes, with long names."""
    random = np.random.default_rng(0)
    voter, item = random.integers(0, 4000, 200_000), random.integers(0, 2000, 200_000)
    item = np.where(random.random(item.size) < 0.2, voter % 200, item)
    votes = pd.DataFrame({"voter_id": voter, "item_id": item})
    votes["selected"] = random.random(item.size) < np.where(item == voter % 200, 0.9, 0.1)
    return bl.audit(
        votes, block="'Regional office number ' || voter_id % 200", attribute="'TOPIC WITH A LONG NAME ' || item_id"
    )


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def visible_text(browser, file, charts):
    """Opens the report on a desk and on a phone, and checks it on both."""
    for width in (1100, 360):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        requests, complaints = [], []
        page.on("request", lambda request, seen=requests: seen.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint, seen=complaints: seen.append(complaint))
        page.goto(file.as_uri())
        assert (requests, complaints) == ([file.as_uri()], [])
        assert page.locator("script").count() == 0
        for name in charts:
            assert page.locator(f"#{name} svg:visible .role-mark > :is(path, line)").count() > 1, name
        assert page.evaluate(MISPLACED_LABELS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    return page.inner_text("body")


def in_chromium(test):
    return pytest.mark.engines(pytest.mark.xdist_group("chromium")(test))


@in_chromium
@pytest.mark.parametrize(
    ("analyse", "charts", "labels"),
    [
        (bl.demo, ["heatmap", "forest", "clusters"], ["3 of 4 blocks favour something", "Its echoes"]),
        (hostile_audit, ["heatmap", "forest"], HOSTILE_LABELS),
        (hostile_rules, ["scatter"], HOSTILE_LABELS),
        (hostile_curve, ["lift", "gain", "precision_recall", "roc", "profit"], HOSTILE_LABELS[:6]),
        (hostile_uplift, ["uplift", "qini", "profit"], HOSTILE_LABELS[:6]),
        (crowded, ["heatmap", "forest"], ["14 of 200 blocks", "20 of 2,000 attributes"]),
    ],
)
def test_a_report_draws_offline(browser, tmp_path, analyse, charts, labels):
    text = visible_text(browser, analyse().report(tmp_path / "report.html"), charts)
    assert [label for label in labels if label not in text] == []


@in_chromium
@pytest.mark.parametrize("name", ["brexit", "warsaw", "eurovision", "open_bandit", "skating"])
def test_reports_of_real_data(browser, tmp_path, request, name):
    result = bl.audit(**getattr(real_data, name)(request.getfixturevalue("real_data")))
    assert "Checks on the input" in visible_text(browser, result.report(tmp_path / "report.html"), ["heatmap"])


@in_chromium
@pytest.mark.parametrize(("name", "outcome"), [("hillstrom", {"amount": "spend"}), ("upworthy", {})])
def test_reports_of_real_experiments(browser, tmp_path, request, name, outcome):
    result = bl.audit(**getattr(real_data, name)(request.getfixturevalue("real_data")), **outcome)
    assert "beyond chance" in visible_text(browser, result.report(tmp_path / "report.html"), ["forest"])


@pytest.mark.parametrize(
    ("column", "settings"),
    [
        ("voter_id", {"where": "voter_id <> 'secret-A1'"}),
        ("voter_id", {"block": ["block", "voter_id in ('secret-A1', 'secret-A2')"]}),
        ("voter_id", {"slice_by": "case voter_id when 'secret-A1' then 'x' else 'y' end"}),
        ("voter_id", {"voter": "lower(voter_id)", "where": "not list_contains(['secret-A1'], voter_id)"}),
        ("Voter (id)", {"voter": "voter (id)", "where": "\"Voter (id)\" <> 'secret-A1'"}),
    ],
)
def test_a_report_holds_no_voter_id(tmp_path, column, settings):
    votes = one_vote_each(A=(40, 50), B=(5, 50))
    votes[column] = "secret-" + votes.pop("voter_id")
    page = bl.audit(votes, **settings).report(tmp_path / "report.html").read_text()
    assert "secret" not in page
    assert "left out, because it may name voters" in page


def test_the_settings_reproduce_the_result(tmp_path):
    result = bl.audit(TINY, targets={"north": ["fruit"]}, where="item_id <> '\"'", alpha=0.1)
    page = result.report(tmp_path / "report.html").read_text()
    settings = tomllib.loads(html.unescape(re.search('<pre id="settings">(.*?)</pre>', page, re.S)[1]))
    assert bl.audit(**settings).settings == result.settings
    assert_same_results(bl.audit(**settings), result)


def test_the_command_writes_a_report_and_never_over_an_input(tmp_path):
    scores = shutil.copy(FIXTURES / "cookbook/scored.csv", tmp_path)
    command = ["curve", scores, "--score", "propensity", "--label", "bought", "--report"]
    assert "The top 10%" in blocklift(*command, tmp_path / "report.html").stdout
    assert "<svg" in (tmp_path / "report.html").read_text()
    assert "ends in .html" in blocklift(*command, scores).stderr


def test_charts_can_be_restyled_and_saved(tmp_path):
    chart = bl.demo().charts["forest"].properties(title="Ours")
    for name in ("forest.svg", "forest.png"):
        chart.save(tmp_path / name)
    assert ">Ours<" in (tmp_path / "forest.svg").read_text()
    assert (tmp_path / "forest.png").read_bytes().startswith(b"\x89PNG")


def test_a_notebook_shows_the_summary_as_text():
    shown = hostile_audit()._repr_html_()
    assert "&lt;/script&gt;" in shown
    assert "</script>" not in shown
