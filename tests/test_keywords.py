"""Every setting is a real keyword, to people and to tools."""

import inspect
import pickle
import pydoc

import pytest
from mypy import api

import blocklift_sql as bl
from tests.support import ROOT, TINY

EVERY = [bl.AuditSettings, bl.RulesSettings, bl.CurveSettings]


@pytest.mark.parametrize(
    ("function", "kinds"),
    [
        *zip([bl.audit, bl.rules, bl.curve, bl.demo], ([kind] for kind in [*EVERY, bl.AuditSettings]), strict=True),
        (bl.views, EVERY),
        (bl.sql, EVERY),
    ],
)
def test_help_and_inspect_see_every_setting(function, kinds):
    names = {name for kind in kinds for name in kind.__struct_fields__}
    parameters = inspect.signature(function).parameters
    assert names <= set(parameters)
    assert inspect.Parameter.VAR_KEYWORD not in {parameter.kind for parameter in parameters.values()}
    assert [name for name in names if f"    {name}: " not in pydoc.render_doc(function)] == []
    assert pickle.loads(pickle.dumps(function)) is function


def test_the_main_source_is_the_first_argument_or_a_keyword():
    assert bl.audit(votes=TINY).settings == bl.audit(TINY).settings
    with pytest.raises(bl.InputError, match="votes is given twice"):
        bl.audit(TINY, votes=TINY)


def test_mypy_rejects_a_misspelt_or_mistyped_setting(monkeypatch):
    monkeypatch.chdir(ROOT)
    program = """import blocklift_sql as bl
bl.audit("v.csv", block="a", alpha=0.1).findings.fetchall()
bl.audit("v.csv", blokc="a")
bl.views("v.csv", of="rules", min_support="high")
"""
    report, _, _ = api.run(["--config-file", "", "--follow-imports", "silent", "-c", program])
    errors = [line for line in report.splitlines() if ": error:" in line]
    assert len(errors) == 2, report
    assert 'Unexpected keyword argument "blokc"' in errors[0]
    assert '"min_support"' in errors[1]
