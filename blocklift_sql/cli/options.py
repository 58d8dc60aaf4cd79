"""Command options, made from the settings so that each is declared once."""

from typing import Any, get_args

import click

from blocklift_sql.inputs.settings import Setting, Settings, declared, source_names
from blocklift_sql.output.files import EXTENSIONS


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
        type=click.Choice(["detected", "partially_detected"]),
        help="Exit with status 1 if any verdict is this strong. Bad input gives 2.",
    )
