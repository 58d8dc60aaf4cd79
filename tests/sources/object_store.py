"""An S3 server on loopback, which DuckDB finds as it does for users: by an installed extension and a stored secret."""

import os
from contextlib import contextmanager
from importlib.metadata import files
from uuid import uuid4

import duckdb
import pytest


@contextmanager
def s3_server(home):
    """A client of a new server. Meanwhile `home` stands in for the user's folder, and holds DuckDB's files."""
    import boto3
    from moto.server import ThreadedMotoServer

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("AWS_") or name.upper().endswith("_PROXY")]:
            patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        server.start()
        try:
            endpoint = f"127.0.0.1:{server.get_host_and_port()[1]}"
            patch.setenv("DUCKDB_S3_ENDPOINT", endpoint)  # For a connection that misses the secret.
            [extension] = (file for file in files("duckdb-extension-httpfs") if file.suffix == ".duckdb_extension")
            with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
                connection.install_extension(str(extension.locate()))
                connection.execute(
                    "create persistent secret (type s3, key_id 'dummy', secret 'dummy', region 'us-east-1', "
                    f"endpoint '{endpoint}', url_style 'path', use_ssl false)"
                )
            keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
            yield boto3.client("s3", endpoint_url=f"http://{endpoint}", region_name="us-east-1", **keys)
        finally:
            server.stop()


class Bucket:
    def __init__(self, client):
        self.client, self.name = client, uuid4().hex
        client.create_bucket(Bucket=self.name)

    def put(self, objects):
        """Writes them into one folder, and gives its URL."""
        for name, content in objects.items():
            self.client.put_object(Bucket=self.name, Key=f"out/{name}", Body=content)
        return f"s3://{self.name}/out/"
