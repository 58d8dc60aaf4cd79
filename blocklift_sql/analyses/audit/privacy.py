"""Finds the settings that single out voters, whose text must stay out of results and reports."""

from sqlglot import exp

from blocklift_sql.inputs.expressions import parsed

# A constant beside the voter column in one of these, as in voter_id % 10, is no id.
_DERIVING = (exp.Mod, exp.Div, exp.IntDiv, exp.Mul, exp.Add, exp.Sub, exp.DPipe, exp.Substring, exp.Left, exp.Right)


def names_voters(text: str, roles: list[str]) -> bool:
    """Whether SQL compares the voter's id, which these roles give, with a constant."""
    # A role is one column's name, or an expression over several.
    ids = [{role.strip().casefold()} for role in roles] + [_columns(parsed(role) or exp.Null()) for role in roles]
    for constant in (parsed(text) or exp.Null()).find_all(exp.Literal):
        around = constant.parent
        while around and not _columns(around):
            around = around.parent
        if around and not isinstance(around, _DERIVING) and any(own and own <= _columns(around) for own in ids):
            return True
    return False


def _columns(node: exp.Expr) -> set[str]:
    return {column.name.strip().casefold() for column in node.find_all(exp.Column)}
