"""What can differ between dialects, and how SQL is carried from DuckDB's to another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from sqlglot import exp

from blocklift_sql.compiler.graph import Materialized, Model
from blocklift_sql.compiler.parsing import parse, write

# DuckDB's trim removes every Unicode space; other engines' remove only the plain one.
_SPACES = " \u00a0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
# Without `error`, the cast around it fails, and the engine's message quotes ours.
_DEFAULT_CALLS = {"nfc_normalize": "{0}", "error": "({0})", "strlen": "octet_length({0})"}
_TO_PLACES = exp.Literal.string("%.*f")


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    """Also sqlglot's name for it."""
    calls: Mapping[type[exp.Expr] | str, str] = field(default_factory=dict)
    """Calls that sqlglot gets wrong or doesn't know, in the dialect's own syntax, with {0} and {1} for arguments."""
    mend: Callable[[exp.Expr], exp.Expr | None] = lambda _: None
    """A replacement for any other node that needs one."""
    to_places: str = "printf('%.*f', {0}, {1})"
    """A number {1} as text, with {0} decimal places."""
    escapes: Mapping[str, str] = field(default_factory=dict)
    hints: Mapping[Materialized, str] = field(default_factory=dict)
    """What tells the engine to compute a step of a WITH clause once, or not to. With none, it may do either."""
    computed_once: str = "{}"
    """A query around a step, where no hint can say so."""
    stores_inner_steps: bool = False
    """Whether the steps inside a model need the hint too."""
    has_transactions: bool = False
    is_native: bool = False
    """Whether it is that of the models, which also reads files, and has macros and a search path."""
    comment_clauses: tuple[str, str] | None = None
    """How CREATE describes a column and the object itself, where there is no COMMENT ON."""
    table_storage: str = ""
    copies_grants: bool = False
    """Whether a replaced object keeps its grants only with COPY GRANTS."""
    always_materializes: bool = False
    """Whether a live view would come too near the engine's limit on the size of a query."""
    has_default_schema: bool = True
    """Whether a view can name a table without its schema."""
    switched_off: tuple[str, ...] = ()
    """The planner's settings that should be off while our queries run."""

    def translate(self, model: Model, pretty: bool = False) -> str:
        if model.dialect == self.name:
            return model.sql
        tree = parse(model.sql, model.dialect)
        if self.stores_inner_steps and model.materialized != "ephemeral":
            for step in tree.find_all(exp.CTE):
                step.set("materialized", True)
        # Innermost first, since a replacement holds its arguments as finished text.
        for node in reversed(list(tree.walk())):
            if (mended := self.mend(node) or self._called(node)) is not None:
                node.replace(mended)
        sql = write(tree, self.name, pretty)
        for text, escaped in self.escapes.items():
            sql = sql.replace(text, escaped)
        return sql

    def spell(self, sql: str) -> str:
        """A quoted name or a literal."""
        return self.translate(Model("", sql))

    def _called(self, node: exp.Expr) -> exp.Expr | None:
        if isinstance(node, exp.Trim) and not node.expression:
            node.set("expression", exp.Literal.string(_SPACES))
        if isinstance(node, exp.Decode) and isinstance(node.this, exp.Encode):
            return filled("{0}", self.name, node.this.this)  # It only sheds a collation of DuckDB's.
        if isinstance(node, exp.ArrayDistinct) and isinstance(node.this, exp.ArrayAgg):
            return filled("array_agg(distinct {0})", self.name, node.this.this)
        if isinstance(node, exp.Func) and next(node.iter_expressions(), None) == _TO_PLACES:
            return filled(self.to_places, self.name, *node.expressions[-2:])
        call: type[exp.Expr] | str = node.name.lower() if isinstance(node, exp.Anonymous) else type(node)
        template = self.calls.get(call) or _DEFAULT_CALLS.get(str(call))
        return filled(template, self.name, *node.iter_expressions()) if template else None


def filled(template: str, dialect: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Var(this=template.format(*(write(argument, dialect) for argument in arguments)))
