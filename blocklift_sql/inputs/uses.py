"""What an expression takes a text column for, judged by what stands around it."""

import re

from sqlglot import exp

from blocklift_sql.inputs.expressions import CHOICES, COMPARISONS, ORDERINGS, siblings
from blocklift_sql.inputs.roles import Role
from blocklift_sql.inputs.zones import is_zoned

ISO_DATE = r"\d{4}-\d\d?-\d\d?(?:[ T]\d\d?:[\d:.]+(?P<zone> ?(?:Z|UTC|[+-][\d:]+))?)?"
CLOCK = r"\d\d?:\d\d(:\d\d)?"
_DATE_TYPES = ("date", "datetime", "timestamp", "timestampntz", "timestamp_s", "timestamp_ms", "timestamp_ns")
_ARITHMETIC = (
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow, exp.Neg, exp.Abs, exp.Sign),
    *(exp.Round, exp.Floor, exp.Ceil, exp.Trunc, exp.Ln, exp.Log, exp.Exp, exp.Sqrt, exp.Sum, exp.Avg),
)
_DATE_FUNCTIONS = (
    *(exp.Year, exp.Quarter, exp.Month, exp.Week, exp.Day, exp.DayOfWeek, exp.DayOfWeekIso, exp.DayOfYear),
    *(exp.Hour, exp.Minute, exp.Extract, exp.DateTrunc, exp.TimestampTrunc, exp.DateDiff, exp.TimeToStr),
    *(exp.Dayname, exp.Monthname, exp.DateBin, exp.LastDay),
)
_OTHER_DATE_FUNCTIONS = {"age", "date_part", "datepart", "decade", "isoyear", "weekday", "yearweek"}
_USE_OF_TYPE = {"integer": "number", "float": "number", "temporal": "timestamp", "boolean": "boolean"}
_DIGITS_IN_A_DOUBLE = 15


def use_of(node: exp.Expr, roles: dict[int, Role]) -> str:
    """What the surrounding expression takes this value for: text, or a reading in operands.sql."""
    parent = node.parent
    if parent is None:
        return "text"
    others = siblings(node)
    if isinstance(parent, exp.Case) and node is parent.this:
        others = [branch.this for branch in parent.args["ifs"]]
    elif isinstance(parent, exp.If | exp.Case):
        is_condition = node is parent.this and not (
            parent.parent and parent.parent.args.get("ifs") and parent.parent.this
        )
        return "boolean" if is_condition else use_of(parent, roles)
    beside = next(filter(None, (_kind(other, roles) for other in others)), None)
    if isinstance(parent, exp.Connector | exp.Not):
        return "boolean"
    if isinstance(parent, exp.TimeToUnix):
        return "instant"
    if isinstance(parent, _DATE_FUNCTIONS) or parent.name.lower() in _OTHER_DATE_FUNCTIONS:
        return "timestamp"
    if isinstance(parent, _ARITHMETIC):
        return "timestamp" if beside == "timestamp" else "number"
    if isinstance(parent, exp.Cast) and parent.to.is_type("timestamptz"):
        return "instant" if type(parent) is exp.Cast else "maybe_instant"
    if isinstance(parent, exp.Cast) and parent.to.is_type(*_DATE_TYPES):
        return "timestamp" if type(parent) is exp.Cast else "maybe_date"
    if isinstance(parent, exp.Cast):
        return "number" if type(parent) is exp.Cast and parent.to.is_type(*exp.DataType.REAL_TYPES) else "text"
    if isinstance(parent, (*COMPARISONS, exp.Case)):
        return beside or _beside_text(parent, [other.name for other in others if other.is_string])
    if isinstance(parent, CHOICES):
        return beside or use_of(parent, roles)
    return "text"


def _beside_text(comparison: exp.Expr, constants: list[str]) -> str:
    is_ordered = isinstance(comparison, ORDERINGS)
    if constants and all(re.fullmatch(ISO_DATE, text) for text in constants):
        return "timestamp" if is_ordered else "date_or_word"
    if is_ordered and any(re.fullmatch(CLOCK, text) for text in constants):
        return "clock"
    return "iso_text" if is_ordered and any(re.match(r"\d{4}(-\d|$)", text) for text in constants) else "text"


def _kind(node: exp.Expr, roles: dict[int, Role]) -> str | None:
    """What a value evidently is, where that is not text."""
    if id(node) in roles:
        return _USE_OF_TYPE.get(roles[id(node)].type)
    if node.is_int and len(node.sql(comments=False)) > _DIGITS_IN_A_DOUBLE:
        return None
    if isinstance(node, exp.Boolean):
        return "boolean"
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        return "timestamp"
    if isinstance(node, exp.Interval | exp.CurrentDate | exp.CurrentTimestamp | exp.StrToTime) or is_zoned(node, roles):
        return "timestamp"
    if isinstance(node, (*CHOICES, *_ARITHMETIC)):
        inner = next(filter(None, (_kind(part, roles) for part in node.iter_expressions())), None)
        return inner or ("number" if isinstance(node, _ARITHMETIC) else None)
    is_numeric_cast = isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.NUMERIC_TYPES)
    return "number" if node.is_number or is_numeric_cast or isinstance(node, exp.Year | exp.Length) else None
