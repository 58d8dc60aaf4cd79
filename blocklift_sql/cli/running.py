"""Runs the command, and turns each way that it can end into a message and a status."""

import io
import signal
import sys
from contextlib import suppress

import click

from blocklift_sql.cli.commands import blocklift
from blocklift_sql.errors import InputError, without_secrets
from blocklift_sql.inputs.workspace import ENDINGS
from blocklift_sql.output.text import printable

BAD_INPUT = 2
INTERRUPTED = 130


def _interrupt(*_: object) -> None:
    # A closing terminal and its shell each send one, and the second must not cut the tidying short.
    for ending in ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    raise KeyboardInterrupt


def run() -> None:
    # Being terminated unwinds like Ctrl-C, so that scratch files go too.
    for ending in ENDINGS:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(ending, _interrupt)
    try:
        status = blocklift.main(prog_name="blocklift", standalone_mode=False)
    except InputError as error:
        click.echo("Error: " + "\n".join(map(printable, str(error).split("\n"))), err=True)
        status = BAD_INPUT
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)  # It may quote an address that was typed in the wrong place.
        click.echo(without_secrets(shown.getvalue()), err=True, nl=False)
        status = error.exit_code
    except (click.Abort, RuntimeError) as error:
        # DuckDB reports Ctrl-C during a query as a RuntimeError.
        if not isinstance(error, click.Abort) and "interrupted" not in str(error):
            raise
        with suppress(OSError):  # After a hang-up there is no terminal.
            click.echo("Interrupted.", err=True)
        status = INTERRUPTED
    sys.exit(status or 0)
