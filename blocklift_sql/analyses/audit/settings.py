"""The settings of an audit."""

from typing import Annotated, Any

from blocklift_sql.analyses.audit import shared_settings as shared
from blocklift_sql.analyses.audit.privacy import names_voters
from blocklift_sql.inputs.settings import Column, Columns, Count, ItemColumns, ListSeparator, Settings, SliceBy, about


class AuditSettings(Settings, kw_only=True, frozen=True):
    votes: shared.Votes = None
    voters: Annotated[Any, about("One row per voter, with its block.", "SOURCE")] = None
    items: Annotated[Any, about("One row per item, or per item and attribute.", "SOURCE")] = None
    targets: Annotated[Any, about("Attributes that each block is suspected of favouring.", "SOURCE")] = None
    voter: shared.Voter = None
    item: shared.Item = None
    selected: shared.Selected = None
    amount: shared.Amount = None
    block: Annotated[Columns, about("The voter's group. Repeat to audit several. Default: block.")] = None
    attribute: shared.Attribute = None
    cluster: Annotated[Column, about("The one cluster that an item is in. Default: cluster.")] = None
    item_columns: ItemColumns = None
    attribute_columns: shared.AttributeColumns = None
    voters_key: shared.VotersKey = None
    items_key: shared.ItemsKey = None
    list_separator: ListSeparator = None
    independent_rows: shared.IndependentRows = False
    paired: Annotated[bool, about("A voter may be in several blocks, and is compared with itself.")] = False
    latest: shared.Latest = None
    count: Count = None
    exposed: shared.Exposed = None
    selections_only: shared.SelectionsOnly = False
    eligible_by: shared.EligibleBy = None
    slice_by: SliceBy = None
    strata: Annotated[Column, about("Compare like with like inside each value, then pool.")] = None
    reference: Annotated[
        str | int | list[str] | dict[str, str | int] | None,
        about("Compare each block with this one, not with everyone else. For one block column: COLUMN=BLOCK.", "BLOCK"),
    ] = None
    own_group: Annotated[bool, about("Each block's target is the attribute of the same name.")] = False
    alpha: Annotated[float, about("False-discovery rate allowed among findings.", "RATE", gt=0, lt=1)] = 0.05
    top: shared.Top = 10
    placebo: Annotated[int, about("Also audit N shuffles, to show what chance gives.", "N", ge=0, le=1000)] = 0
    voter_noun: shared.VoterNoun = None
    outcome: shared.Outcome = None

    def is_private(self, text: str) -> bool:
        return names_voters(text, [role for role in (self.voter or "voter_id", self.voters_key) if role])
