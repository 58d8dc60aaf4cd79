"""Shows on a terminal what a run is doing."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich import console, progress  # Loading it would slow every scripted run.

    columns = (progress.SpinnerColumn(), progress.TimeElapsedColumn(), "{task.description}")
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as display:
        task = display.add_task("Reading the sources")

        class Steps(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                display.update(task, description=record.getMessage())

        logger = logging.getLogger("blocklift_sql")
        logger.setLevel(logging.INFO)
        logger.addHandler(Steps())
        yield
