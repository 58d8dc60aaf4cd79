"""Command options: made from the settings so that each is declared once, and read more strictly than click does."""

import copy
from typing import Any, get_args

import click

from blocklift_sql.cli.terminal import printing
from blocklift_sql.errors import InputError, listing
from blocklift_sql.inputs.settings import Setting, Settings, declared, source_names
from blocklift_sql.output.files import EXTENSIONS
from blocklift_sql.suggestions.offers import Suggestion, as_command

_TYPED = click.core.ParameterSource.COMMANDLINE


def setting_options(*kinds: type[Settings]) -> list[click.Parameter]:
    """An option for each setting but the main source. Defaults stay None, so a project file shows through."""
    main_sources = [source_names(kind)[0] for kind in kinds]
    return [_option(name, setting) for name, setting in declared(*kinds).items() if name not in main_sources]


def _option(name: str, setting: Setting) -> click.Option:
    types = {setting.type, *get_args(setting.type)}
    flag = "--" + name.replace("_", "-")
    if types == {bool}:
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=setting.about)
    default = "" if setting.default is None else f" Default: {setting.default}."
    return click.Option(
        [flag],
        type=next((kind for kind in (str, float, int) if kind in types), str),
        multiple=list[str] in types,
        metavar=setting.metavar,
        help=setting.about + default,
    )


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed, as keywords."""
    return {name: value for name, value in options.items() if value is not None and value != ()}


def output_options() -> list[click.Parameter]:
    return [
        click.Option(["--table"], metavar="NAME", help="Print this result table instead of the summary."),
        click.Option(["--format"], type=click.Choice(list(EXTENSIONS)), help="Format for --table or --out."),
        click.Option(["--out"], metavar="DIR", help="Write every table here, as Parquet unless --format says."),
        click.Option(["--report"], metavar="FILE.html", help="Also write a report that works offline."),
    ]


def fail_on_option() -> click.Option:
    return click.Option(
        ["--fail-on"],
        type=click.Choice(["detected", "partially_detected", "significant", "change"]),
        help="Exit with status 1 if any verdict is this strong; with significant, if any gap is beyond chance; with "
        "change, if a lift changed in the last four periods. Bad input gives 2.",
    )


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        with printing():  # --help prints from here.
            rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            self._refuse_repeats(ctx, typed)
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Suggestion as error:
            typed = {name: value for name, value in ctx.params.items() if ctx.get_parameter_source(name) is _TYPED}
            source = typed.pop(str(self.params[0].name), None)
            raise error.spelled(as_command, str(self.name), source, typed) from None

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Click lets the last of two values win."""
        options = [copy.copy(param) for param in self.params if isinstance(param, click.Option)]
        single = [option for option in options if not option.multiple]
        for option in single:
            option.multiple = True
        found, _, _ = click.Command(self.name, params=[*options]).make_parser(ctx).parse_args(args)
        for option in single:
            values: Any = found.get(str(option.name), [])
            if len({option.type.convert(value, option, ctx) for value in values}) > 1:
                raise InputError(
                    f"{option.opts[0]} takes one value, and was given {listing(map(str, values))}. "
                    "Keep one, and run the command again for another."
                )
