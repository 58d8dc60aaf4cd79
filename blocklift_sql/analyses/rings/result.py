"""What `rings` returns."""

import weakref

import duckdb

from blocklift_sql.analyses.result import Result, Table
from blocklift_sql.analyses.rings.plan import by_ring
from blocklift_sql.analyses.rings.settings import RingsSettings
from blocklift_sql.output.rows import Row, records


class RingsResult(Result):
    settings: RingsSettings
    rings = Table("One row per group that voted a common slate or shares a taste, the strongest evidence first.")
    members = Table("One row per voter in a group. It holds ids, so it is not among `tables` and is never written.")
    impact = Table("One row per group and item that enters or leaves the top ranks without that group's votes.")

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        if name != "members":
            return super().table(name)
        relation = self._engine.table(self.plan, name).order(f"{by_ring('block')}, voter_id")
        weakref.finalize(relation, id, self._engine.workspace)
        return relation

    @property
    def picture(self) -> list[Row]:
        """The cells of the report's pictures: a sample of members and of other voters, with no ids."""
        return records(self._engine.table(self.plan, "ring_picture").order("ring, is_member desc, line, item"))
