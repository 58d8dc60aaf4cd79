"""Standard output, which may be a full disk or a pipe that nobody reads any more."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from blocklift_sql.errors import InputError

# As a shell reports SIGPIPE. Click's own choice, 1, is what --fail-on gives for a finding.
PIPE_CLOSED = 141


@contextmanager
def printing() -> Iterator[None]:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Send it to a file, or to /dev/null.")
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise click.exceptions.Exit(PIPE_CLOSED) from error
        raise InputError(
            f"Can't write to standard output: {error.strerror}. It is incomplete. Send it somewhere with room."
        ) from error
