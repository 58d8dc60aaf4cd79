import pytest

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources import open_source
from blocklift_sql.inputs.workspace import Workspace


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = Workspace(threads=2)
    yield workspace
    workspace.close()


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def load(workspace):
    def load(value, columns=None, **options):
        source = open_source(workspace, value, "votes", **options)
        return source.load(source.columns if columns is None else columns)

    return load


@pytest.fixture
def read(workspace, load):
    """The rows of a source, once loaded."""

    def read(value, columns=None, **options):
        return workspace.connection.sql(f"from {load(value, columns, **options).relation}").fetchall()

    return read


@pytest.fixture
def refusal(read):
    """The message with which a source is refused."""

    def refusal(value, columns=None, **options):
        with pytest.raises(InputError) as raised:
            read(value, columns, **options)
        return str(raised.value)

    return refusal
