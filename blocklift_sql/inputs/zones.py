"""`time_zone`. An instant in an expression is put on that clock, so that no session's own zone is consulted."""

from sqlglot import exp

from blocklift_sql.errors import InputError, suggestion
from blocklift_sql.inputs.expressions import CHOICES, COMPARISONS, siblings
from blocklift_sql.inputs.roles import Role
from blocklift_sql.inputs.workspace import Workspace


def use_zone(workspace: Workspace, name: str) -> str:
    """The name as every engine spells it. They disagree on abbreviations and on the sign of an offset."""
    if name.upper() == "UTC":
        return "UTC"
    rows = workspace.connection.execute("select name from pg_timezone_names() where name like '%/%'").fetchall()
    known: dict[str, str] = {zone.lower(): zone for (zone,) in rows}
    if name.lower() not in known:
        raise InputError(
            f"time_zone {name!r} is not the name of a zone.{suggestion(name, known.values())} "
            "Write UTC, or a place such as Europe/Paris."
        )
    workspace.connection.execute("set timezone = $1", [known[name.lower()]])
    return known[name.lower()]


def is_zoned(node: exp.Expr, roles: dict[int, Role]) -> bool:
    if id(node) in roles:
        return roles[id(node)].is_zoned
    if isinstance(node, exp.Cast):
        return node.to.is_type("timestamptz")
    if isinstance(node, exp.StrToTime):
        return "%z" in node.args["format"].name.lower()
    if isinstance(node, exp.UnixToTime):
        return not node.args.get("scale")
    if isinstance(node, exp.AtTimeZone):
        return not is_zoned(node.this, roles)
    if isinstance(node, CHOICES):
        return all(is_zoned(part, roles) for part in node.iter_expressions())
    return isinstance(node, exp.CurrentTimestamp) or _is_call(node, "now")


def clock_readings(root: exp.Expr, roles: dict[int, Role]) -> list[exp.Expr]:
    """The instants whose date or time of day matters, innermost first."""
    nodes = root.walk(prune=lambda node: isinstance(node, exp.Select))
    return [node for node in nodes if is_zoned(node, roles) and not _stays_an_instant(node, roles)][::-1]


def put_on_the_clock(root: exp.Expr, instants: list[exp.Expr], time_zone: str) -> None:
    def clock(instant: exp.Expr) -> exp.Expr:
        return exp.Anonymous(this="timezone", expressions=[exp.Literal.string(time_zone), instant])

    for node in instants:
        node.replace(clock(node.copy()))
    for today in list(root.find_all(exp.CurrentDate)):
        today.replace(exp.cast(clock(exp.CurrentTimestamp()), "date"))


def _stays_an_instant(node: exp.Expr, roles: dict[int, Role]) -> bool:
    """Clocks go back, so instants are compared and subtracted as they are."""
    parent = node.parent
    if parent is None or is_zoned(parent, roles):
        return True
    if isinstance(parent, (*COMPARISONS, exp.Sub)):
        return all(is_zoned(other, roles) for other in siblings(node))
    return isinstance(parent, exp.AtTimeZone | exp.TimeToUnix | exp.UnixToTime) or _is_call(
        parent, "timezone", "epoch_us", "epoch_ns"
    )


def _is_call(node: exp.Expr, *names: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in names
