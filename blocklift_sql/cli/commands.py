"""The subcommands. Each calls the Python function of its name."""

from importlib import import_module
from typing import Any

import click

import blocklift_sql as bl
from blocklift_sql.analyses import NAMES
from blocklift_sql.analyses.analysis import Analysis
from blocklift_sql.cli.options import Command, fail_on_option, output_options, setting_options
from blocklift_sql.cli.presenting import present
from blocklift_sql.cli.terminal import printing, progress
from blocklift_sql.inputs.settings import declared

_PUBLISHING = ("views", "sql", "macros")


class Group(click.Group):
    """Builds only the command that is asked for, so that a run waits only for its own code."""

    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with printing():
            return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*NAMES, "demo", "simulate", *_PUBLISHING]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in NAMES and name not in self.commands:
            self.add_command(_analysis_command(import_module(f"blocklift_sql.analyses.{name}").ANALYSIS))
        elif name in _PUBLISHING:
            self.add_command(import_module("blocklift_sql.cli.publishing").COMMANDS[name])
        elif name not in self.commands:
            for known in self.list_commands(ctx):  # Click looks among them for the nearest.
                self.get_command(ctx, known)
        return self.commands.get(name)


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="blocklift-sql")
def blocklift() -> None:
    """Does this group select things with attribute X more than expected?

    Try `blocklift demo`, then `blocklift audit --help`.
    """


def _analysis_command(analysis: Analysis[Any]) -> click.Command:
    main, source = next(iter(declared(analysis.settings).items()))
    can_fail = hasattr(analysis.result, "reaches")
    options = [*setting_options(analysis.settings), *output_options(), *[fail_on_option()] * can_fail]
    paragraphs = [
        analysis.about,
        f"SOURCE: {source.about} It is a file, glob, folder or SELECT, or with --database a table. It may also be a "
        "blocklift.toml, whose keys are these options with _ for -. A COLUMN is a column's name or a SQL expression.",
        "\b" + "".join(f"\n  blocklift {analysis.name} {example}" for example in analysis.examples),
        f"Tables: {', '.join(analysis.tables)}.",
    ]
    return Command(
        analysis.name,
        callback=lambda **typed: present(analysis.function(), **typed),
        params=[click.Argument([main], metavar="[SOURCE]", required=False), *options],
        help="\n\n".join(paragraphs),
    )


_SEED = click.Option(["--seed"], type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="Random seed.")


@blocklift.command("demo", params=[_SEED, *output_options(), fail_on_option()])
def _demo(**options: Any) -> int:
    """Simulate three biased blocks and a neutral one, and audit them."""
    return present(bl.demo, **options)


@blocklift.command("simulate", params=[click.Argument(["folder"], metavar="DIR"), _SEED])
@click.option("--scenario", metavar="FILE", help="A TOML file, earth_moon (the default), acceptance, ring or segment.")
def _simulate(folder: str, scenario: str | None, seed: int) -> None:
    """Write simulated votes, and a blocklift.toml that audits them."""
    with progress():
        project = bl.simulate(folder, scenario=scenario, seed=seed)
    click.echo(f"Wrote the simulation. Audit it with: blocklift audit {project}", err=True)
