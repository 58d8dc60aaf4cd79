"""The settings of `segments`."""

from typing import Annotated, Any

from blocklift_sql.analyses.audit import shared_settings as shared
from blocklift_sql.analyses.audit.privacy import names_voters
from blocklift_sql.inputs.settings import Columns, Count, ItemColumns, ListSeparator, Settings, about


class SegmentsSettings(Settings, kw_only=True, frozen=True):
    votes: shared.Votes = None
    voters: Annotated[Any, about("One row per voter, with its traits.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, or per item and attribute.", "SOURCE")] = None
    trait: Annotated[Columns, about("What describes a voter, such as region or age. Repeatable.")] = None
    max_traits: Annotated[int, about("Most traits to cross in one segment.", "N", ge=1, le=5)] = 3
    min_voters: Annotated[int, about("Fewest voters in a segment, and outside it.", "N", ge=10)] = 30
    alpha: Annotated[float, about("Chance allowed of any false segment.", "RATE", gt=0, lt=1)] = 0.05
    voter: shared.Voter = None
    item: shared.Item = None
    selected: shared.Selected = None
    amount: shared.Amount = None
    attribute: shared.Attribute = None
    item_columns: ItemColumns = None
    attribute_columns: shared.AttributeColumns = None
    voters_key: shared.VotersKey = None
    items_key: shared.ItemsKey = None
    list_separator: ListSeparator = None
    independent_rows: shared.IndependentRows = False
    latest: shared.Latest = None
    count: Count = None
    exposed: shared.Exposed = None
    selections_only: shared.SelectionsOnly = False
    eligible_by: shared.EligibleBy = None
    voter_noun: shared.VoterNoun = None
    outcome: shared.Outcome = None

    def is_private(self, text: str) -> bool:
        return names_voters(text, [role for role in (self.voter or "voter_id", self.voters_key) if role])
