"""A real Trino on loopback, with tables in memory."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import trino
from sqlglot import exp

from tests.engines.servers import free_port
from tests.engines.warehouses import Warehouse, statements_of

# The queries are long and their data is small, so the quick compiler is enough.
JVM = "-Xmx3G -Xss8M -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M -Dfile.encoding=UTF-8"
CONFIG = """
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:{port}
web-ui.enabled=false
task.concurrency=1
query.max-history=5
query.min-expire-age=10s
"""


@contextmanager
def trino_server():
    """A connection to a new server. BLOCKLIFT_TRINO names the conda environment that holds it."""
    prefix, port = Path(os.environ["BLOCKLIFT_TRINO"]), free_port()
    home = prefix / "opt/trino-server"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "etc/catalog").mkdir(parents=True)
        (folder / "etc/catalog/memory.properties").write_text("connector.name=memory")
        (folder / "config").write_text(CONFIG.format(port=port))
        # Loading every plugin would take most of the start.
        (folder / "plugin").mkdir()
        (folder / "plugin/memory").symlink_to(home / "plugin/memory")
        java = [prefix / "bin/java", *JVM.split(), "-Djdk.attach.allowAttachSelf=true", "-Dconfig=config"]
        command = [*java, "-cp", home / "lib/*", "io.trino.server.TrinoServer"]
        with (folder / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            # The port opens before the server is ready.
            while "SERVER STARTED" not in (said := (folder / "log").read_text()):
                assert server.poll() is None, said
                time.sleep(0.2)
            yield trino.dbapi.connect("127.0.0.1", port, "owner", catalog="memory", schema="default", timezone="UTC")
        finally:
            server.kill()
            server.wait()


class Trino(Warehouse):
    dialect = "trino"

    def __init__(self, connection):
        self.connection = connection

    def store(self, name, relation):
        types = [exp.DataType.build(str(kind), "duckdb").sql("trino") for kind in relation.types]
        columns = ", ".join(f'"{column}" {kind}' for column, kind in zip(relation.columns, types, strict=True))
        # One constant is planned much sooner than a long VALUES.
        rows = [["NaN" if cell != cell else cell for cell in row] for row in relation.fetchall()]
        text = exp.convert(json.dumps(rows)).sql("trino")
        self.query(f"create table {name} as select * from unnest(cast(json {text} as array(row({columns}))))")

    def run(self, script):
        for statement in statements_of(script, self.dialect):
            self.query(statement)

    def query(self, sql):
        cursor = self.connection.cursor().execute(sql)
        rows = cursor.fetchall()
        return [dict(zip([column.name for column in cursor.description], row, strict=True)) for row in rows]
