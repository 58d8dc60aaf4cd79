"""What an analysis declares about itself."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from blocklift_sql.analyses.result import Result, ResultTable
from blocklift_sql.analyses.signature import Signature
from blocklift_sql.analyses.slices import read_slices, with_crossed_columns
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine, open_engine, running
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.binding import MissingRoles
from blocklift_sql.inputs.project import load_settings
from blocklift_sql.inputs.roles import Placement
from blocklift_sql.inputs.settings import Settings, source_names, with_settings
from blocklift_sql.inputs.sources import Source
from blocklift_sql.output.presentation import Presentation
from blocklift_sql.suggestions.offers import offering_calls

Outcome = TypeVar("Outcome", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Outcome]):
    name: str
    about: str
    examples: list[str]
    """Arguments of the command, for its help."""
    settings: type[Settings]
    plan: Callable[[Engine, Any, Placement], Plan]
    count: Callable[[Engine, Plan], Plan]
    """Does all the work that reads a source, and raises if the input is bad. Gives the plan that it settled on."""
    result: type[Outcome]
    present: Callable[[Outcome], Presentation]
    signature: Signature | None = None
    """How SQL calls it, if it has table macros."""
    why_no_views: str = ""
    """Why `views` and `sql` can't serve it, if so."""
    has_stored_views: bool = False
    """Whether `views` can store its results all the same."""

    def require_views(self, is_stored: bool = False) -> None:
        if self.why_no_views and self.has_stored_views and not is_stored:
            raise InputError(
                f"{self.name} has no live views or scripts, because {self.why_no_views}. Use `views` with materialize."
            )
        if self.why_no_views and not self.has_stored_views:
            raise InputError(
                f"{self.name} has no views or scripts, because {self.why_no_views}. "
                f"Run `blocklift {self.name} --out DIR`, and load the files."
            )

    @property
    def tables(self) -> list[str]:
        """The tables that its result can have."""
        members = {name: member for kind in self.result.__mro__ for name, member in vars(kind).items()}
        return [name for name, member in members.items() if isinstance(member, ResultTable)]

    def planned(self, engine: Engine, settings: Settings, place: Placement) -> Plan:
        """Its own plan, with what every analysis gets."""
        try:
            return with_crossed_columns(self.plan(engine, settings, place), self.tables)
        except MissingRoles as error:
            from blocklift_sql.suggestions.advice import suggestion_for  # Slow to import, and seldom needed.

            raise suggestion_for(engine, self.name, settings, error) from None

    def run(self, source: object, overrides: Mapping[str, Any]) -> Outcome:
        settings = load_settings(self.settings, source, overrides)
        with running(open_engine(settings)) as engine:
            plan = self.count(engine, self.planned(engine, settings, Source.load))
            return self.result(engine, engine.in_steps(plan, read_slices), self.present)

    def function(self) -> Callable[..., Outcome]:
        """The function that the package exports under this name."""
        main = source_names(self.settings)[0]

        def call(source: object = None, /, **settings: Any) -> Outcome:
            return self.run(settings.pop(main, None) if source is None else source, settings)

        call.__name__, call.__qualname__, call.__module__ = self.name, self.name, "blocklift_sql"
        call.__doc__ = (
            f"{self.about}\n\n`{main}` is a file, glob, folder, frame, relation or SELECT; a table name with "
            "`database`;\nor a blocklift.toml, which the other settings override. Bad input raises `InputError`."
        )
        first = inspect.Parameter(main, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=object)
        own = inspect.Signature([first], return_annotation=self.result)
        return with_settings(self.settings, own=own)(offering_calls(call, main))
