import pytest

from blocklift_sql.analyses.curve.settings import CurveSettings
from blocklift_sql.compiler.templates import macro
from blocklift_sql.engines import open_engine
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.workspace import explained


@pytest.fixture
def computed(tmp_path):
    """An expression's text for each row of a frame, or of CSV text, bound as every command binds it."""

    def computed(source, expression, **settings):
        if isinstance(source, str):
            (tmp_path / "rows.csv").write_text(source, "utf-8")
            source = tmp_path / "rows.csv"
        engine = open_engine(CurveSettings(scores=source, **settings))
        binding = engine.binding("scores")
        binding.want("value", expression)
        [role] = binding.bind(Source.load)["value"]
        with explained():
            query = f"select {macro('as_text', role)} from {binding.source.relation}"
            return [value for (value,) in engine.workspace.connection.execute(query).fetchall()]

    return computed
