"""Ties settings to a source: which columns they need, and the SQL for each once those are loaded."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import duckdb
from sqlglot import exp

from blocklift_sql.errors import InputError, suggestion
from blocklift_sql.inputs import expressions
from blocklift_sql.inputs.operands import orders_of, typed_sql
from blocklift_sql.inputs.roles import Placement, Role, as_list, column_role, crossed, find_column, role_type
from blocklift_sql.inputs.sources import Source
from blocklift_sql.inputs.sources.source import empty
from blocklift_sql.inputs.wide import matching_columns
from blocklift_sql.inputs.workspace import Workspace, explained

_READINGS = {
    **dict.fromkeys(["amount", "score", "trait", "metric", "covariate", "compare"], ("number",)),
    **dict.fromkeys(["assigned_at", "event_time"], ("date",)),
    "latest": ("number", "date"),
}


class _Wanted(NamedTuple):
    role: str
    setting: str
    text: str
    expression: exp.Expr | None
    name: str


class MissingRoles(InputError):
    """Names every role that has no column, on any of an analysis's sources."""

    def __init__(self, bindings: list["Binding"]) -> None:
        self.sources = {each.setting: each.source for each in bindings}
        self.missing = [setting for each in bindings for setting, _ in each.missing]
        lines = []
        for each in filter(lambda binding: binding.missing, bindings[::-1]):
            roles = " and ".join(", ".join(dict(each.missing)).rsplit(", ", 1))
            lines.append(f"{each.source.name} needs a column for {roles}.{each.source.header_hint}")
            lines += [f"  {setting}: {advice}" for setting, advice in each.missing]
        super().__init__("\n".join(lines))


def require_roles(bindings: Iterable["Binding"]) -> None:
    """For several sources, before any is bound. The main one comes last."""
    every = list(dict.fromkeys(bindings))
    if any(each.missing for each in every):
        raise MissingRoles(every)


class Binding:
    """Collects the roles that one source plays, so that it is loaded once with just their columns."""

    def __init__(self, workspace: Workspace, source: Source, setting: str, time_zone: str = "UTC") -> None:
        self._workspace, self.source, self.setting = workspace, source, setting
        self.missing: list[tuple[str, str]] = []
        """Each setting that has no column, with what to do about it."""
        self._time_zone, self._orders = time_zone, orders_of(source)
        self._wanted: list[_Wanted] = []
        self._columns: list[str] = []
        self._borrowed: dict[str, Binding] = {}
        self._supplied: dict[str, str] = {}
        self._wide: tuple[str, list[str]] | None = None

    def has(self, name: str) -> bool:
        if self.source.assumed and name in self.source.never_assumed:
            return False
        return find_column(self._readable, name) is not None

    def split_name(self, text: str, lookups: Mapping[str, "Binding"] | None = None) -> tuple[str, str]:
        """A column or expression, and the name that `as` gives it. A column's own name comes first."""
        is_column = any(each.has(text) for each in (self, *(lookups or {}).values()))
        return (text, "") if is_column else expressions.split_name(text)

    def homes(self, text: str, lookups: Mapping[str, "Binding"]) -> dict[str, str]:
        """For each column that an expression reads, the first of `lookups` that has it, or "" if this source does."""
        names = [text] if any(each.has(text) for each in (self, *lookups.values())) else expressions.column_names(text)
        return {
            name: next((home for home, each in {"": self, **lookups}.items() if each.has(name)), "") for name in names
        }

    def want(
        self,
        setting: str,
        text: str | None,
        default: str | None = None,
        mend: str = "",
        lookups: Mapping[str, "Binding"] | None = None,
        role: str = "",
    ) -> None:
        """Find the column that a setting names, to play `role`, which is by default named like the setting.
        `text` is a column or an expression, perhaps with `as NAME`. Without it, `default` must be a column, if any.
        It may read columns of `lookups`, which are bound first, and give those as the roles NAME_cells."""
        name, given_name = (default, "") if text is None else self.split_name(text, lookups)
        if name is None:
            return
        for borrowed, home in self.homes(name, lookups).items() if lookups else ():
            if lookups and home:
                lookups[home].want(f"{home}_cells", borrowed)
                self._borrowed[find_column(lookups[home].source, borrowed) or borrowed] = lookups[home]
        if column := find_column(self._readable, name):
            self._wanted.append(_Wanted(role or setting, setting, column, None, given_name))
            self._columns.append(column)
        elif text is None:
            mend = mend or f"Set {setting} to the right column, or to a SQL expression."
            self.lacks(setting, f"no column {name!r}.{suggestion(name, self.source.columns)} {mend}")
        else:
            expression, columns = expressions.parse(self._readable, setting, name)
            self._wanted.append(_Wanted(role or setting, setting, name.strip(), expression, given_name))
            self._columns += columns

    def lacks(self, setting: str, advice: str) -> None:
        """Binding will fail, once all that is missing is known."""
        self.missing.append((setting, advice))

    def want_each(self, setting: str, texts: str | list[str] | None) -> None:
        for text in as_list(texts):
            self.want(setting, text)

    def want_wide(self, setting: str, patterns: list[str], supplied: Mapping[str, str] | None = None) -> None:
        """Every column that matches and plays no other role. Other roles may read the `supplied` columns, which the
        analysis makes from those."""
        self._wide, self._supplied = (setting, patterns), dict(supplied or {})

    @property
    def own_columns(self) -> list[str]:
        """Those of the source itself that the roles read."""
        return [name for name in dict.fromkeys(self._columns) if name not in self._borrowed | self._supplied]

    def columns_behind(self, role: Role | None) -> list[Role]:
        """The columns that a role reads, each as a role of its own."""
        names = [] if role is None else [role.text] if role.is_column else expressions.column_names(role.text)
        return [self._role(find_column(self._readable, name) or name) for name in names]

    @property
    def _readable(self) -> Source:
        if not (self._borrowed or self._supplied):
            return self.source
        borrowed = {name: home.source.columns.get(name, "VARCHAR") for name, home in self._borrowed.items()}
        return replace(self.source, columns={**self.source.columns, **borrowed, **self._supplied})

    def _role(self, column: str) -> Role:
        role = column_role(self._borrowed[column].source if column in self._borrowed else self._readable, column)
        return replace(role, time_zone=self._time_zone, order=self._borrowed.get(column, self)._orders.get(column, ()))

    def bind(self, place: Placement, compact: Mapping[str, bool] | None = None) -> Mapping[str, list[Role]]:
        """Place the source, and give each role's columns in the order that they were wanted. The roles in `compact`
        can take text that is stored as integers; and, where it says so, text that is not cleaned."""
        require_roles([self])
        setting, patterns = self._wide or ("", [])
        cells = matching_columns(self.source, setting, patterns, taken=self.own_columns)
        self.source = replace(self.source, plain_columns=self._plain_columns(compact or {}))
        self.source = place(self.source, [*self.own_columns, *cells])
        roles = {setting: [self._role(cell) for cell in cells]} if cells else {}
        for role, setting, text, expression, name in self._wanted:
            found = self._computed(setting, text, expression) if expression else self._role(text)
            self._note_readings(expression or exp.column(text), _READINGS.get(setting, ()), cells)
            found = replace(found, name=name, before_as=text) if name else found
            if any(other.name == found.name and other.sql != found.sql for other in roles.get(role, [])):
                raise InputError(f"Two columns of {setting} are named {found.name!r}. Give each its own name.")
            roles.setdefault(role, []).append(found)
        if len(slices := list(dict.fromkeys(roles.get("slice_by", [])))) > 1:
            roles["slice_by"] = [crossed(slices)]
        return roles

    def _note_readings(self, expression: exp.Expr, of_whole: Iterable[str], cells: list[str]) -> None:
        """Tell each source which of its text columns are read in a way that all their cells must share."""
        roles = {id(node): self._role(node.name) for node in expressions.own_columns(expression) if not node.table}
        for name, reading in expressions.readings(expression, roles, of_whole):
            home = self._borrowed.get(name, self)
            for role in map(self._role, cells if name in self._supplied else [name]):
                if role.type in ("text", "clean") and (reading == "date" or role.decimal_comma):
                    noted = dict.fromkeys([*home.source.readings, (role.name, reading)])
                    home.source = replace(home.source, readings=tuple(noted))

    def _type_of(self, sql: str, columns: Iterable[str]) -> str:
        """That of part of an expression, or "" if it means nothing alone."""
        types = {column: self._role(column).native_type for column in columns}
        try:
            return str(self._workspace.connection.sql(f"select {sql}, * from {empty(types)}").types[0])
        except duckdb.Error:
            return ""

    def _plain_columns(self, compact: Mapping[str, bool]) -> dict[str, bool]:
        uses = [(column, compact[role]) for role, _, column, sql, _ in self._wanted if role in compact and not sql]
        plain = [column for column, _ in uses]
        return {
            column: (column, False) not in uses
            for column in self.own_columns
            if plain.count(column) == self._columns.count(column)
        }

    def default(self, *names: str) -> str:
        """The first of these that is a column, or else the first."""
        return next(filter(self.has, names), names[0])

    def _computed(self, setting: str, name: str, expression: exp.Expr) -> Role:
        sql = f"({typed_sql(self._role, self._type_of, expression, self._time_zone)})"
        if self.source.assumed:
            # Arithmetic gives a float whatever its columns are, and 1.0 is then the label 1.
            is_float = self._type_of(sql, [node.name for node in expressions.own_columns(expression)]) == "DOUBLE"
            return Role(name, sql, "float" if is_float else "text", time_zone=self._time_zone)
        # The star makes an aggregate an error.
        query = f"select {sql}, * from {empty(self._readable.columns)}"
        try:
            with explained():
                native = str(self._workspace.connection.sql(query).types[0])
        except InputError as error:
            raise InputError(f"{self.source.name}: {setting} = {name!r} can't be computed. {error}") from error
        return Role(name, sql, role_type(native), native_type=native, time_zone=self._time_zone)
