"""The settings of `rings`. Those that say how to read the votes mean what they do in an audit."""

from typing import Annotated, Any

from blocklift_sql.analyses.audit import shared_settings as shared
from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.inputs.settings import ItemColumns, ListSeparator, Settings, SliceBy, about


class RingsSettings(Settings, kw_only=True, frozen=True):
    votes: shared.Votes = None
    voters: Annotated[Any, about("One row per voter, for eligible_by and where.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, for eligible_by and where.", "SOURCE")] = None
    voter: shared.Voter = None
    item: shared.Item = None
    selected: shared.Selected = None
    item_columns: ItemColumns = None
    voters_key: shared.VotersKey = None
    items_key: shared.ItemsKey = None
    list_separator: ListSeparator = None
    latest: shared.Latest = None
    selections_only: shared.SelectionsOnly = False
    eligible_by: shared.EligibleBy = None
    slice_by: SliceBy = None
    alpha: Annotated[float, about("Chance allowed of any false ring.", "RATE", gt=0, lt=1)] = 0.05
    top: shared.Top = 10
    seed: Annotated[int, about("Random seed of the search for rings.", "N", ge=0, le=2**63 - 1)] = 0

    def as_audit(self) -> AuditSettings:
        """An audit that reads the same votes, with everyone in one block and no attributes."""
        shared = {name: getattr(self, name) for name in self.__struct_fields__ if name != "seed"}
        return AuditSettings(**shared, block="'everyone'", attribute=[])

    def is_private(self, text: str) -> bool:
        return self.as_audit().is_private(text)
