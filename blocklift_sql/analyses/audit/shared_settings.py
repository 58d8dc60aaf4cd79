"""The settings of an audit that mean the same in the other analyses of votes."""

from typing import Annotated, Any

from msgspec import Meta

from blocklift_sql.inputs.settings import Column, Columns, about

Word = Annotated[str, Meta(pattern=r"\S")] | None

Votes = Annotated[Any, about("One row per item shown to a voter.", "SOURCE")]
Voter = Annotated[Column, about("Who voted. Default: voter_id.")]
Item = Annotated[Column, about("What was shown. Default: item_id.")]
Selected = Annotated[Column, about("Whether it was chosen, such as 'points >= 8'. Default: selected.")]
Amount = Annotated[Column, about("In place of selected: a number from 0 up, such as spend or a rating.")]
Attribute = Annotated[Columns, about("What describes an item. Repeatable. Default: attribute.")]
VotersKey = Annotated[Column, about("The voter column of voters, if named differently.")]
ItemsKey = Annotated[Column, about("The item column of items, if named differently.")]
IndependentRows = Annotated[bool, about("There is no voter column: each exposure is its own voter.")]
Latest = Annotated[Column, about("Per voter and item, keep the row where this is greatest.")]
Exposed = Annotated[Column, about("Rows are totals: this counts exposures, selected counts choices.")]
SelectionsOnly = Annotated[bool, about("Rows list only what was chosen; all saw every item.")]
EligibleBy = Annotated[Column, about("Voters saw only items that share their value of this.")]
Top = Annotated[int, about("How many top ranks the impact table watches.", "N", ge=1)]
VoterNoun = Annotated[Word, about("What to call a voter, such as customer.", "WORD")]
Outcome = Annotated[Word, about("What to call the outcome, such as converted or spend.", "WORD")]
AttributeColumns = Annotated[Columns, about("One-hot columns, or a pattern such as is_*: each an attribute.")]
