"""The audit's statistics, cell by cell from the raw votes.

It shares no code with the SQL, and none of its shortcuts: the rest and the other items are counted afresh for each
cell, and equations are solved by search.
"""

from tests.audit.reference.basics import TIERS, Between
from tests.audit.reference.tables import audit

__all__ = ["TIERS", "Between", "audit"]
