"""The settings of an audit."""

from typing import Annotated, Any

from msgspec import Meta

from blocklift_sql.analyses.audit.privacy import names_voters
from blocklift_sql.inputs.settings import Column, Columns, Count, ItemColumns, ListSeparator, Settings, SliceBy, about

Word = Annotated[str, Meta(pattern=r"\S")] | None


class AuditSettings(Settings, kw_only=True, frozen=True):
    votes: Annotated[Any, about("One row per item shown to a voter.", "SOURCE")] = None
    voters: Annotated[Any, about("One row per voter, with its block.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, or per item and attribute.", "SOURCE")] = None
    targets: Annotated[Any, about("Attributes that each block is suspected of favouring.", "SOURCE")] = None
    voter: Annotated[Column, about("Who voted. Default: voter_id.")] = None
    item: Annotated[Column, about("What was shown. Default: item_id.")] = None
    selected: Annotated[Column, about("Whether it was chosen, such as 'points >= 8'. Default: selected.")] = None
    amount: Annotated[Column, about("In place of selected: a number from 0 up, such as spend or a rating.")] = None
    block: Annotated[Columns, about("The voter's group. Repeat to audit several. Default: block.")] = None
    attribute: Annotated[Columns, about("What describes an item. Repeatable. Default: attribute.")] = None
    cluster: Annotated[Column, about("The one cluster that an item is in. Default: cluster.")] = None
    item_columns: ItemColumns = None
    attribute_columns: Annotated[Columns, about("One-hot columns, or a pattern such as is_*: each an attribute.")] = (
        None
    )
    voters_key: Annotated[Column, about("The voter column of voters, if named differently.")] = None
    items_key: Annotated[Column, about("The item column of items, if named differently.")] = None
    list_separator: ListSeparator = None
    independent_rows: Annotated[bool, about("There is no voter column: each exposure is its own voter.")] = False
    paired: Annotated[bool, about("A voter may be in several blocks, and is compared with itself.")] = False
    latest: Annotated[Column, about("Per voter and item, keep the row where this is greatest.")] = None
    count: Count = None
    exposed: Annotated[Column, about("Rows are totals: this counts exposures, selected counts choices.")] = None
    selections_only: Annotated[bool, about("Rows list only what was chosen; all saw every item.")] = False
    eligible_by: Annotated[Column, about("Voters saw only items that share their value of this.")] = None
    slice_by: SliceBy = None
    strata: Annotated[Column, about("Compare like with like inside each value, then pool.")] = None
    reference: Annotated[
        str | int | list[str] | dict[str, str | int] | None,
        about("Compare each block with this one, not with everyone else. For one block column: COLUMN=BLOCK.", "BLOCK"),
    ] = None
    own_group: Annotated[bool, about("Each block's target is the attribute of the same name.")] = False
    alpha: Annotated[float, about("False-discovery rate allowed among findings.", "RATE", gt=0, lt=1)] = 0.05
    top: Annotated[int, about("How many top ranks the impact table watches.", "N", ge=1)] = 10
    placebo: Annotated[int, about("Also audit N shuffles, to show what chance gives.", "N", ge=0, le=1000)] = 0
    voter_noun: Annotated[Word, about("What to call a voter, such as customer.", "WORD")] = None
    outcome: Annotated[Word, about("What to call the outcome, such as converted or spend.", "WORD")] = None

    def is_private(self, text: str) -> bool:
        return names_voters(text, [role for role in (self.voter or "voter_id", self.voters_key) if role])
