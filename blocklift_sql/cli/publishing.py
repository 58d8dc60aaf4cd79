"""The subcommands that write SQL for other tools. They take the settings of every analysis."""

from typing import Any

import click

from blocklift_sql.analyses.registry import ANALYSES, EVERY_SETTINGS
from blocklift_sql.cli.options import Command, given, setting_options
from blocklift_sql.cli.terminal import printing, progress
from blocklift_sql.engines.dialects import DIALECTS
from blocklift_sql.publishing.macros import macros
from blocklift_sql.publishing.script import sql
from blocklift_sql.publishing.views import views


def _publishing_options(*own: click.Option) -> list[click.Parameter]:
    return [
        click.Argument(["source"], required=False),
        *own,
        click.Option(
            ["--schema"], metavar="NAME", help="The schema for the results. Default: blocklift, or a dbt project's own."
        ),
        click.Option(["--materialize"], is_flag=True, help="Store small tables, so that views are instant."),
        click.Option(["--of"], type=click.Choice(list(ANALYSES)), help="The analysis. Default: audit."),
        *setting_options(*EVERY_SETTINGS),
    ]


_INTO = click.Option(["--into"], metavar="FILE", help="A DuckDB file. Default: --database.")


@click.command("views", cls=Command, params=_publishing_options(_INTO))
def _views(**options: Any) -> None:
    """Install the result tables as views, for BI tools.

    Live views follow the data. With --materialize they need no sources, and running this again refreshes them.

    \b
      blocklift views blocklift.toml --into audit.duckdb --materialize
      blocklift views votes --database postgresql://analyst@localhost/shop
    """
    with progress():
        names = views(**given(options))
    click.echo(f"Installed {', '.join(names)}", err=True)


@click.command(
    "sql",
    cls=Command,
    params=_publishing_options(
        click.Option(["--dialect"], metavar="NAME", help=f"One of {', '.join(DIALECTS)}."),
        click.Option(["--listing"], is_flag=True, help="Print every model once, in order, for a person to review."),
        click.Option(["--dbt"], metavar="DIR", help="Write dbt models here instead of printing."),
        click.Option(["--name"], metavar="NAME", help="Begin each dbt model's name with this, as in d7_findings."),
    ),
)
def _sql(**options: Any) -> None:
    """Print the script that creates the views, or write it as dbt models.

    \b
      blocklift sql blocklift.toml --listing
      blocklift sql raw.votes --voters raw.voters --items raw.items --dialect snowflake
    """
    with progress():
        script = sql(**given(options))
    if options["dbt"]:
        click.echo(f"Wrote dbt models into {options['dbt']}", err=True)
    else:
        with printing():
            click.echo(script.encode(), nl=False)


@click.command("macros", cls=Command)
@click.option("--into", metavar="FILE", help="Install them in this DuckDB file instead of printing.")
@click.option("--schema", metavar="NAME", help="The schema that holds the macros. Default: blocklift.")
def _macros(**options: Any) -> None:
    """Print DuckDB table macros for every result table. They need no data and no Python.

    \b
      blocklift macros > blocklift.sql
      blocklift macros --into warehouse.duckdb
    """
    script = macros(**given(options))
    if options["into"]:
        click.echo(f"Installed the table macros in {options['into']}", err=True)
    else:
        with printing():
            click.echo(script.encode(), nl=False)


COMMANDS = {command.name: command for command in (_views, _sql, _macros)}
