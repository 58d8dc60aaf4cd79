"""One way to put tables in each engine and to read them back."""

import itertools
import json

import duckdb
import psycopg
import sqlglot

_serial = itertools.count()


def statements_of(script, dialect):
    """Each statement's own text, for clients that send one at a time."""
    ends = [token.end for token in sqlglot.tokenize(script, dialect) if token.token_type.name == "SEMICOLON"]
    return [script[start + 1 : end] for start, end in itertools.pairwise([-1, *ends])]


class Warehouse:
    def put(self, frames):
        """Store each frame under a new name, and give those names as settings."""
        names = {setting: f"{setting}_{next(_serial)}" for setting in frames}
        for setting, frame in frames.items():
            self.store(names[setting], frame if isinstance(frame, duckdb.DuckDBPyRelation) else duckdb.from_df(frame))
        return names


class DuckDB(Warehouse):
    def __init__(self):
        self.database = duckdb.connect()

    def store(self, name, relation):
        self.database.from_arrow(relation.to_arrow_table()).create(name)

    def query(self, sql):
        cursor = self.database.execute(sql)
        return [dict(zip([column[0] for column in cursor.description], row, strict=True)) for row in cursor.fetchall()]

    def scans(self, sql, table):
        def count(node):
            is_scan = str(node.get("extra_info", {}).get("Table")).split(".")[-1] == table
            return is_scan + sum(map(count, node["children"]))

        [(_, plan)] = self.database.execute(f"explain (format json) {sql}").fetchall()
        return sum(map(count, json.loads(plan)))


class Postgres(Warehouse):
    def __init__(self, url):
        self.database = url
        self.connection = psycopg.connect(url, autocommit=True, row_factory=psycopg.rows.dict_row)

    def store(self, name, relation):
        types = [str(kind).replace("DOUBLE", "float8").replace("TINYINT", "int2") for kind in relation.types]
        columns = ", ".join(f'"{column}" {kind}' for column, kind in zip(relation.columns, types, strict=True))
        self.connection.execute(f"create table {name} ({columns})")
        with self.connection.cursor().copy(f"copy {name} from stdin") as copy:
            for row in relation.fetchall():
                copy.write_row(row)
        self.connection.execute(f"analyze {name}")

    def query(self, sql):
        cursor = self.connection.execute(sql)
        return cursor.fetchall() if cursor.description else []

    def scans(self, sql, table):
        return json.dumps(self.query(f"explain (format json) {sql}")).count(f'"Relation Name": "{table}"')


class Spark(Warehouse):
    def __init__(self, session, folder):
        self.database, self.folder = session, folder

    def store(self, name, relation):
        relation.write_parquet(str(self.folder / name))
        self.database.sql(f"create table {name} using parquet location '{self.folder / name}'")

    def query(self, sql):
        return [row.asDict() for row in self.database.sql(sql).collect()]
