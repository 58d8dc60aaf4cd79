"""Raises the first error that the checks on votes find, with the values behind it."""

import re

from blocklift_sql import faults
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import listing
from blocklift_sql.output.rows import Row
from blocklift_sql.totals import without_needless_guard
from blocklift_sql.votes.context import Votes

_CAUSES_FIRST = ["unreadable_count", "unreadable_flag", "unreadable_latest", "no_rows", "no_voter_matches"]


def check_votes(engine: Engine, plan: Plan) -> Plan:
    """All the counting that an analysis needs if its `checks` are `vote_checks`, and it has no tuning."""
    plan = without_needless_guard(engine, plan)
    raise_for_errors(engine, plan, "checks")
    return plan


def raise_for_errors(engine: Engine, plan: Plan, checks: str, own_details: faults.Details = lambda *_: "") -> None:
    faults.raise_first(engine, plan, checks, _CAUSES_FIRST, lambda *error: _details(*error) or own_details(*error))


def _details(engine: Engine, plan: Plan[Votes], error: Row) -> str:
    name = error["name"]
    if not name.startswith("unreadable_") and name not in ("no_voter_matches", "no_item_matches"):
        return ""
    engine.forget("vote_cells")  # As kept, it lacks the cells as written.
    sides = faults.examples(engine, plan, "vote_examples", error)
    if name == "unreadable_flag":
        mend = _flag_mend(plan.context, sides["cell"][0])
        return f"{faults.held(sides)} {error['count']:,} rows are affected. {mend}"
    if "cell" in sides:
        return faults.held(sides)
    sources = plan.context.sources._asdict()
    leads = {side: "The votes have" if side == "votes" else f"{sources[side].name} has" for side in sides}
    return "".join(f" {leads[side]} {listing(values)}." for side, values in sides.items())


def _flag_mend(votes: Votes, example: str) -> str:
    selected = votes.roles.selected
    if not selected:
        return _amount_mend(votes, example)
    if votes.roles.exposed:
        return "Mend those rows, or leave them out with `where`."
    column = selected.text if selected.text.isidentifier() else selected.sql
    value = "1" if example.lstrip("-").replace(".", "").replace(",", "").isdigit() else repr(example)
    other = " For a quantity, set amount instead." if votes.settings.takes("amount") else ""
    return f'Say which values count as selected with an expression, such as --selected "{column} = {value}".{other}'


def _amount_mend(votes: Votes, example: str) -> str:
    amount = votes.roles.amount
    if votes.lists_amounts:
        return "Give each listed item one amount from 0 up, in the same order, or give one amount for them all."
    if votes.selections_only and example.startswith("-"):
        return (
            "An item that was not chosen has 0, and none can have less. Audit the points for and against in turn, "
            "with an amount such as greatest(points, 0) and then greatest(-points, 0)."
        )
    if re.fullmatch(r"-\D?[\d.,]+(e[+-]?\d+)?|\D-[\d.,]+|\(\D?[\d.,]+\)", example):
        return (
            "For amounts that can be negative, such as spend after refunds, use `blocklift experiment`. If those "
            "rows are mistakes, leave them out with `where`."
        )
    marks = dict.fromkeys(re.findall(r"[^\w.+'\"-]", example))
    if not (amount and marks and re.fullmatch(r"\W*(\d{1,3}(,\d{3})*|\d+)(\.\d\d?)?\W*", example)):
        return "Mend those rows, remove any sign or separator with replace(), or leave them out with `where`."
    bare = amount.sql if amount.is_column and not amount.text.isidentifier() else amount.text
    for mark in dict.fromkeys([*marks, *("" if amount.decimal_comma else ",")]):
        bare = f"replace({bare}, '{mark}', '')"
    return f"If a comma there separates thousands, remove it and any sign: set amount to {bare}."
