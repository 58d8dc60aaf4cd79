"""Ties settings to a source: which columns they need, and the SQL for each once those are loaded."""

from collections.abc import Mapping

from sqlglot import exp

from blocklift_sql.errors import InputError
from blocklift_sql.inputs import expressions
from blocklift_sql.inputs.roles import Placement, Role, column_role, find_column, no_column, role_type
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.sources.loading import empty
from blocklift_sql.inputs.workspace import Workspace, explained

_NEVER_ASSUMED = ("cluster", "block_column")


class Binding:
    """Collects the roles that one source plays, so that it is loaded once with just their columns."""

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self._workspace, self.source = workspace, source
        self._wanted: list[tuple[str, str, exp.Expr | None]] = []
        self._columns: list[str] = []

    def has(self, name: str) -> bool:
        if self.source.assumed and name in _NEVER_ASSUMED:
            return False
        return find_column(self.source, name) is not None

    def want(self, setting: str, text: str | None, default: str | None = None, mend: str = "") -> None:
        """`text` is a column or an expression. Without it, `default` must be a column, if there is one."""
        name = default if text is None else text
        if name is None:
            return
        if column := find_column(self.source, name):
            self._wanted.append((setting, column, None))
            self._columns.append(column)
        elif text is None:
            raise no_column(self.source, setting, name, mend)
        else:
            expression, columns = expressions.parse(self.source, setting, text)
            self._wanted.append((setting, text.strip(), expression))
            self._columns += columns

    def bind(self, place: Placement) -> Mapping[str, list[Role]]:
        """Place the source, and give each setting's roles in the order that they were wanted."""
        self.source = place(self.source, list(dict.fromkeys(self._columns)))
        roles: dict[str, list[Role]] = {}
        for setting, name, wanted in self._wanted:
            role = self._computed(setting, name, wanted) if wanted else column_role(self.source, name)
            roles.setdefault(setting, []).append(role)
        return roles

    def default(self, *names: str) -> str:
        """The first of these that is a column, or else the first."""
        return next(filter(self.has, names), names[0])

    def _computed(self, setting: str, name: str, expression: exp.Expr) -> Role:
        sql = f"({expressions.typed_sql(self.source, expression)})"
        if self.source.assumed:
            return Role(name, sql, "text")
        # The star makes an aggregate an error.
        query = f"select {sql}, * from {empty(self.source.columns)}"
        try:
            with explained():
                native = str(self._workspace.connection.sql(query).types[0])
        except InputError as error:
            raise InputError(f"{self.source.name}: {setting} = {name!r} can't be computed. {error}") from error
        return Role(name, sql, role_type(native), native_type=native)
