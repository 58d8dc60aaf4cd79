import pytest

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources import open_source
from blocklift_sql.inputs.workspace import Workspace
from tests.sources import object_store


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with object_store.s3_server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def bucket(s3, workspace):
    [(secret,)] = workspace.connection.execute("select secret_string from duckdb_secrets()").fetchall()
    assert "endpoint=127.0.0.1:" in secret
    return object_store.Bucket(s3)


@pytest.fixture
def workspace(request, tmp_path, monkeypatch):
    if request.node.get_closest_marker("s3"):
        request.getfixturevalue("s3")  # First, or DuckDB would not know the endpoint.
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
