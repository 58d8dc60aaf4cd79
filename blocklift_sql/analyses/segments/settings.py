"""The settings of `segments`."""

from typing import Annotated, Any

from blocklift_sql.analyses.audit.privacy import names_voters
from blocklift_sql.analyses.audit.settings import Word
from blocklift_sql.inputs.settings import Column, Columns, Count, ItemColumns, ListSeparator, Settings, about


class SegmentsSettings(Settings, kw_only=True, frozen=True):
    votes: Annotated[Any, about("One row per item shown to a voter.", "SOURCE")] = None
    voters: Annotated[Any, about("One row per voter, with its traits.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, or per item and attribute.", "SOURCE")] = None
    trait: Annotated[Columns, about("What describes a voter, such as region or age. Repeatable.")] = None
    max_traits: Annotated[int, about("Most traits to cross in one segment.", "N", ge=1, le=5)] = 3
    min_voters: Annotated[int, about("Fewest voters in a segment, and outside it.", "N", ge=10)] = 30
    alpha: Annotated[float, about("Chance allowed of any false segment.", "RATE", gt=0, lt=1)] = 0.05
    voter: Annotated[Column, about("Who voted. Default: voter_id.")] = None
    item: Annotated[Column, about("What was shown. Default: item_id.")] = None
    selected: Annotated[Column, about("Whether it was chosen, such as 'points >= 8'. Default: selected.")] = None
    amount: Annotated[Column, about("In place of selected: a number from 0 up, such as spend or a rating.")] = None
    attribute: Annotated[Columns, about("What describes an item. Repeatable. Default: attribute.")] = None
    item_columns: ItemColumns = None
    attribute_columns: Annotated[Columns, about("One-hot columns, or a pattern such as is_*: each an attribute.")] = (
        None
    )
    voters_key: Annotated[Column, about("The voter column of voters, if named differently.")] = None
    items_key: Annotated[Column, about("The item column of items, if named differently.")] = None
    list_separator: ListSeparator = None
    independent_rows: Annotated[bool, about("There is no voter column: each exposure is its own voter.")] = False
    latest: Annotated[Column, about("Per voter and item, keep the row where this is greatest.")] = None
    count: Count = None
    exposed: Annotated[Column, about("Rows are totals: this counts exposures, selected counts choices.")] = None
    selections_only: Annotated[bool, about("Rows list only what was chosen; all saw every item.")] = False
    eligible_by: Annotated[Column, about("Voters saw only items that share their value of this.")] = None
    voter_noun: Annotated[Word, about("What to call a voter, such as customer.", "WORD")] = None
    outcome: Annotated[Word, about("What to call the outcome, such as converted or spend.", "WORD")] = None

    def is_private(self, text: str) -> bool:
        return names_voters(text, [role for role in (self.voter or "voter_id", self.voters_key) if role])
