"""What to say about an audit's errors."""

from blocklift_sql.analyses import faults
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import listing, suggestion
from blocklift_sql.output.rows import Row

_CAUSES_FIRST = ["unreadable_count", "unreadable_flag", "unreadable_latest", "no_rows", "no_voter_matches"]


def raise_for_errors(engine: Engine, plan: Plan, checks: str) -> None:
    faults.raise_first(engine, plan, checks, ["unsteady_rows", *_CAUSES_FIRST], _details)


def _details(engine: Engine, plan: Plan, error: Row) -> str:
    name = error["name"]
    if name == "unknown_name":
        return _nearest_name(engine, plan)
    if name not in [*_CAUSES_FIRST, "no_item_matches"]:
        return ""
    sides = faults.examples(engine, plan, "vote_examples", error)
    if name == "unreadable_flag":
        return f"{faults.held(sides)} {error['count']:,} rows are affected. {_flag_mend(plan, sides['cell'][0])}"
    if "cell" in sides:
        return faults.held(sides)
    sources = vars(plan.context["sources"])
    leads = {side: "The votes have" if side == "votes" else f"{sources[side].name} has" for side in sides}
    return "".join(f" {leads[side]} {listing(values)}." for side, values in sides.items())


def _flag_mend(plan: Plan, example: str) -> str:
    roles = plan.context["roles"]
    if roles.amount:
        return "Mend those rows, leave them out with `where`, or convert them, as in greatest(x, 0)."
    if roles.exposed:
        return "Mend those rows, or leave them out with `where`."
    column = roles.selected.name if roles.selected.name.isidentifier() else roles.selected.sql
    value = "1" if example.lstrip("-").replace(".", "").replace(",", "").isdigit() else repr(example)
    mend = f'--selected "{column} = {value}"'
    other = " For a quantity, set amount instead." if plan.name != "rings" else ""
    return f"Say which values count as selected with an expression, such as {mend}.{other}"


def _nearest_name(engine: Engine, plan: Plan) -> str:
    _, kind, name = engine.table(plan, "unknown_names").order("setting, kind, name").limit(1).fetchall()[0]
    known = engine.table(plan, "known_names").order("name").fetchall()
    names = [known_name for known_kind, known_name in known if known_kind == kind]
    return f"{suggestion(name, names)} The {kind}s are {listing(names) or 'none'}."
