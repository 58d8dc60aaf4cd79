"""What the models under sql/votes are rendered with. An analysis's own context extends it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from blocklift_sql.inputs.roles import Role, id_form
from blocklift_sql.inputs.sources import Source
from blocklift_sql.totals import Tally
from blocklift_sql.votes.roles import DECLARED, NUMBERS, REPEATABLE, Home, Reading, Roles
from blocklift_sql.votes.settings import VotesSettings
from blocklift_sql.votes.words import Words

# What can become of a row. Small integers stand for these, so that a counting pass can group on them for free.
_FATES = dict.fromkeys(
    [
        *("used", "filtered"),
        *(
            f"unreadable_{role.fault or name}"
            for name, role in DECLARED.items()
            if role.reading in (*NUMBERS, "moment")
        ),
        *(f"missing_{role.fault or name}" for name, role in DECLARED.items() if role.left_out_because),
        *("superseded", "not_shown", "totals"),
    ]
)
# The cells from which the keys, exposures and selections of a row are made.
_USED_UP = ("voter_id", "listed_item", "listed_amount", "own_stratum", "chosen", "copies", "shown", "moment")


@dataclass(frozen=True, kw_only=True)
class Limits:
    slices: int = 50_000
    labels: int = 200_000
    impact_pairs: int = 50_000_000
    funding_pairs: int = 1_000_000
    funding_rounds: int = 16


class Sources(NamedTuple):
    votes: Source
    voters: Source | None
    items: Source | None


class Forms(NamedTuple):
    """How ids are read so that the votes and a list of them can be joined: as an integer or as text."""

    voter: str
    item: str


class Wide(NamedTuple):
    """A table with a column for each item."""

    cells: list[Role]
    others: list[str]
    numbers_rows: bool
    keeps_blanks: bool
    """Whether an empty cell was shown too."""


@dataclass(frozen=True, kw_only=True)
class Cell:
    """A column of the staged rows."""

    name: str
    role: Role | None
    reading: Reading
    home: Home = "votes"
    fault: str = ""
    why_left_out: str = ""
    form: str = ""
    separator: str | None = None
    where: Role | None = None
    keeps_places: bool = False
    """Whether it is read as a list, to be taken apart place by place."""

    @property
    def is_number(self) -> bool:
        return self.reading in NUMBERS

    @property
    def staged_name(self) -> str:
        return {"listed_item": "item_id", "listed_amount": "chosen"}.get(self.name, self.name)


class Cells(NamedTuple):
    of_votes: list[Cell]
    """Those that are read from the votes, which include the voters' and items' where those have no source."""
    of_voters: list[Cell]
    of_items: list[Cell]
    numbers: list[Cell]
    required: list[Cell]
    as_written: list[Cell]
    """After an error: the text of the cells that couldn't be read."""


@dataclass(frozen=True, kw_only=True)
class Votes:
    settings: VotesSettings
    roles: Roles
    sources: Sources
    words: Words
    lookups: Mapping[str, list[Role]]
    """The columns of `voters` and `items` that `where` reads."""
    wide: Wide | None
    tally: Tally | None
    voter_key: tuple[str, ...]
    """The cells that tell voters apart."""
    item_key: tuple[str, ...]
    limits: Limits = Limits()
    hides_ids: bool = False
    """Whether messages must not quote a voter's id."""
    failed: str = ""
    """The error whose examples are wanted."""

    @property
    def independent_rows(self) -> bool:
        return bool(self.settings.stated("independent_rows"))

    @property
    def selections_only(self) -> bool:
        return bool(self.settings.stated("selections_only"))

    @property
    def paired(self) -> bool:
        return bool(self.settings.stated("paired"))

    @property
    def cap(self) -> float | None:
        return self.settings.stated("cap") or None

    @property
    def list_separator(self) -> str | None:
        return self.settings.stated("list_separator") or None

    @property
    def lists_items(self) -> bool:
        item = self.roles.item
        is_list = item is not None and (item.type == "list" or bool(self.list_separator))
        return self.selections_only and is_list and not self.wide

    @property
    def lists_amounts(self) -> bool:
        """Whether a cell may give each listed item an amount of its own."""
        amount = self.roles.amount
        is_text = amount is not None and amount.type in ("text", "clean") and bool(self.list_separator)
        return self.lists_items and amount is not None and (amount.type == "list" or is_text)

    @property
    def amount_in_place(self) -> Role | None:
        """One of those amounts, which is written with its column's marks."""
        return self.roles.amount and replace(self.roles.amount, sql="amount_in_place", type="text")

    @property
    def ranked(self) -> bool:
        return bool(self.settings.stated("ranked"))

    @property
    def points(self) -> list[float]:
        return self.settings.points_by_place()

    @property
    def keeps_places(self) -> bool:
        return self.ranked or self.lists_amounts

    @property
    def ballot_fates(self) -> str:
        """In a log of selections, the fates of rows which show that their voter saw a ballot."""
        return ", ".join(
            self.fate[name] for name in ("used", "missing_item", *["missing_flag"] * bool(self.roles.amount))
        )

    @property
    def has_checkboxes(self) -> bool:
        return self.selections_only and self.wide is not None

    @property
    def weighted(self) -> bool:
        return bool(self.roles.count or self.roles.exposed)

    @property
    def given_rows(self) -> str:
        """The last model before the cells are read."""
        return "marked_rows" if self.tally else "votes_with_lookups" if self.lookups else "votes_source"

    @property
    def every_source(self) -> list[Source]:
        return [source for source in self.sources if source]

    @property
    def fate(self) -> dict[str, str]:
        return {name: f"{number} /* {name} */" for number, name in enumerate(_FATES)}

    @property
    def forms(self) -> Forms:
        item = Role("", "", "text") if self.lists_items else self.roles.item
        # In a log of selections, a listed voter or item counts even if its id could match no vote.
        pairs = [(self.roles.voter, self.roles.voters_key), (item, self.roles.items_key)]
        return Forms(*(id_form(own, key, keeps_unmatched=self.selections_only) for own, key in pairs))

    @property
    def cells(self) -> Cells:
        # Of two roles that share a column, the one that is played wins.
        every: dict[str, Cell] = {}
        for cell in self._each_cell():
            every[cell.staged_name] = cell if cell.role else every.get(cell.staged_name, cell)
        on_votes = [cell for cell in every.values() if cell.home == "votes" or not getattr(self.sources, cell.home)]
        played = [cell for cell in on_votes if cell.role]
        as_written = [
            Cell(name=f"{cell.name}_text", role=cell.role, reading="text")
            for cell in played
            if self.failed == f"unreadable_{cell.fault}"
        ]
        return Cells(
            of_votes=[*on_votes, *as_written],
            of_voters=[cell for cell in every.values() if cell.home == "voters"],
            of_items=[cell for cell in every.values() if cell.home == "items"],
            numbers=[cell for cell in played if cell.is_number],
            required=[cell for cell in played if cell.why_left_out],
            as_written=as_written,
        )

    @property
    def attribute_cells(self) -> list[str]:
        return cell_names("attribute", self.roles)

    @property
    def vote_columns(self) -> list[str]:
        """Those of the model `votes`, before its `fate`."""
        cells = (
            cell.name
            for cell in self.cells.of_votes
            if cell.name not in _USED_UP and (cell.role or (cell.reading == "key" and cell.home == "votes"))
        )
        made = ["voter", "item", "item_id", "stratum", "exposed", "selected", *["squares"] * bool(self.roles.amount)]
        return list(dict.fromkeys([*made, *["chosen"] * bool(self.cap), *["list_place"] * self.ranked, *cells]))

    def _each_cell(self) -> Iterator[Cell]:
        forms = self.forms._asdict()
        for name, declared in DECLARED.items():
            played = self.roles.playing(name) or (() if name in REPEATABLE else (None,))
            for column, role in zip(cell_names(name, self.roles), played, strict=True):
                shown = role.name if role and role.name.isidentifier() else "..."
                cell = Cell(
                    name=column,
                    role=role,
                    reading=declared.reading,
                    home=declared.home,
                    fault=declared.fault or name,
                    why_left_out=declared.left_out_because.format(name=shown),
                    form=forms.get(name, ""),
                    where=self.roles.where,
                )
                yield self._as_set(name, cell)

    def _as_set(self, name: str, cell: Cell) -> Cell:
        """Some settings change how a role is read."""
        if name == "attribute" and cell.role and cell.role.type != "list":
            return replace(cell, separator=self.list_separator)
        if name == "item" and self.lists_items:
            cell = replace(cell, name="listed_item", reading="list")
            return replace(cell, separator=self.list_separator, keeps_places=self.keeps_places)
        if name == "amount" and self.selections_only:
            cell = replace(cell, why_left_out="their amount is missing. Their voter gave that item 0")
        if name == "amount" and self.lists_amounts:
            return replace(cell, name="listed_amount", separator=self.list_separator, keeps_places=True)
        if name == "selected" and self.roles.exposed:
            return replace(cell, reading="count")
        return replace(cell, name="own_stratum") if name == "strata" and self.paired else cell


def cell_names(name: str, roles: Roles) -> list[str]:
    """What a role's columns are called in the staged rows."""
    column = DECLARED[name].column or name
    return [f"{column}_{number}" for number in range(len(roles.playing(name)))] if name in REPEATABLE else [column]
