"""The settings of `rings`. Those that say how to read the votes mean what they do in an audit."""

from typing import Annotated, Any

from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.inputs.settings import Column, ItemColumns, ListSeparator, Settings, SliceBy, about


class RingsSettings(Settings, kw_only=True, frozen=True):
    votes: Annotated[Any, about("One row per item shown to a voter.", "SOURCE")] = None
    voters: Annotated[Any, about("One row per voter, for eligible_by and where.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, for eligible_by and where.", "SOURCE")] = None
    voter: Annotated[Column, about("Who voted. Default: voter_id.")] = None
    item: Annotated[Column, about("What was shown. Default: item_id.")] = None
    selected: Annotated[Column, about("Whether it was chosen, such as 'points >= 8'. Default: selected.")] = None
    item_columns: ItemColumns = None
    voters_key: Annotated[Column, about("The voter column of voters, if named differently.")] = None
    items_key: Annotated[Column, about("The item column of items, if named differently.")] = None
    list_separator: ListSeparator = None
    latest: Annotated[Column, about("Per voter and item, keep the row where this is greatest.")] = None
    selections_only: Annotated[bool, about("Rows list only what was chosen; all saw every item.")] = False
    eligible_by: Annotated[Column, about("Voters saw only items that share their value of this.")] = None
    slice_by: SliceBy = None
    alpha: Annotated[float, about("Chance allowed of any false ring.", "RATE", gt=0, lt=1)] = 0.05
    top: Annotated[int, about("How many top ranks the impact table watches.", "N", ge=1)] = 10
    seed: Annotated[int, about("Random seed of the search for rings.", "N", ge=0, le=2**63 - 1)] = 0

    def as_audit(self) -> AuditSettings:
        """An audit that reads the same votes, with everyone in one block and no attributes."""
        shared = {name: getattr(self, name) for name in self.__struct_fields__ if name != "seed"}
        return AuditSettings(**shared, block="'everyone'", attribute=[])

    def is_private(self, text: str) -> bool:
        return self.as_audit().is_private(text)
