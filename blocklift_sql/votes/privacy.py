"""Finds the settings that single out voters, whose text must stay out of results and reports."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from sqlglot import exp

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.expressions import parsed, split_name
from blocklift_sql.inputs.roles import Role

# A constant beside the voter column in one of these, as in voter_id % 10, is no id.
_DERIVING = (exp.Mod, exp.Div, exp.IntDiv, exp.Mul, exp.Add, exp.Sub, exp.DPipe, exp.Substring, exp.Left, exp.Right)
# What passes through one of these is a group of ids, or a fact about one.
_GROUPING = (
    *(exp.Predicate, exp.Mod, exp.IntDiv, exp.Floor, exp.Ceil, exp.Round, exp.Trunc, exp.Sign, exp.BitwiseAnd),
    *(exp.Substring, exp.Left, exp.Right, exp.SplitPart, exp.RegexpExtract, exp.RegexpReplace, exp.Bracket),
    *(exp.Length, exp.StartsWith, exp.EndsWith, exp.Contains, exp.RegexpLike, exp.ArrayContains, exp.Window),
)
_EMAIL = re.compile(r"\w@[\w-]+\.\w")
_MENDS = {"strata": "To compare each voter with itself, set paired."}


def refuse_voter_ids(voter: Role, shown: Iterable[tuple[str, Role]]) -> None:
    """`shown` has the roles on the votes whose values go into results, each with its setting."""
    own = _expression(voter)
    ids = [_columns(part) for part in (own.iter_expressions() if isinstance(own, exp.Coalesce) else [own])]
    for setting, role in shown:
        is_same = any(part.sql == voter.sql for part in role.parts or [role])
        if is_same or any(id and _covers(_passed_on(_expression(role)), id) for id in ids):
            mend = _MENDS.get(setting, "To judge voters one by one, set judges.")
            raise InputError(f"{setting} holds the voter's id, which results never show. Name another column. {mend}")


def _expression(role: Role) -> exp.Expr:
    if role.parts:
        return exp.Tuple(expressions=list(map(_expression, role.parts)))
    tree = (None if role.is_column else parsed(role.text)) or exp.column(role.text)
    return tree.transform(lambda node: exp.column(path) if (path := _path(node)) else node)


def _path(node: exp.Expr) -> str:
    """A column, or a field of one however that is spelled, as `properties.arm`."""
    keys: list[exp.Expr] = []
    if isinstance(node, exp.Column):
        return ".".join(part.name for part in node.parts)
    if isinstance(node, exp.Paren) or (isinstance(node, exp.Cast) and node.to.is_type("json")):
        return _path(node.this)
    if isinstance(node, exp.JSONExtract | exp.JSONExtractScalar):
        keys = list(takewhile(lambda key: isinstance(key, exp.JSONPathKey), node.expression.expressions[1:]))
    elif isinstance(node, exp.Dot | exp.StructExtract):
        keys = [node.expression]
    elif isinstance(node, exp.Bracket):
        keys = [key for key in node.expressions if key.is_string]
    whole = _path(node.this) if keys else ""
    return whole and ".".join([whole, *(key.name for key in keys)])


def _covers(shown: set[str], id: set[str]) -> bool:
    """An object and its fields give each other away."""
    return all(any(f"{part}.".startswith(f"{path}.") or path.startswith(f"{part}.") for path in shown) for part in id)


def _passed_on(node: exp.Expr) -> set[str]:
    """The columns whose values could be read back from an expression's."""
    if isinstance(node, exp.Column):
        return _columns(node)
    if isinstance(node, _GROUPING):
        return set()
    tested = node.this if isinstance(node, exp.If | exp.Case) else None
    return {name for part in node.iter_expressions() if part is not tested for name in _passed_on(part)}


@lru_cache(maxsize=256)
def names_voters(text: str, *roles: str) -> bool:
    """Whether SQL compares the voter's id, which these roles give, with a constant, or holds an email address."""
    if text.isidentifier():
        return False
    # A role is one column's name, or an expression over several.
    roles = (*roles, *(split_name(role)[0] for role in roles))
    ids = [{role.strip().casefold()} for role in roles] + [_columns(parsed(role) or exp.Null()) for role in roles]
    tree = parsed(split_name(text)[0]) or parsed(f"({text.rstrip('; ')}\n)") or exp.Null()
    # A SELECT may know the id by another name.
    ids += [_columns(alias.this) for alias in tree.find_all(exp.Alias) if {alias.alias.casefold()} in ids]
    for constant in tree.find_all(exp.Literal):
        if _EMAIL.search(constant.name):
            return True
        around = constant.parent
        while around and not _columns(around):
            around = around.parent
        if around and not isinstance(around, _DERIVING) and any(own and own <= _columns(around) for own in ids):
            return True
    return False


def _columns(node: exp.Expr) -> set[str]:
    return {column.name.strip().casefold() for column in node.find_all(exp.Column)}
