"""Scratch folders, which hold copies of users' data and so must go even when the process is told to end."""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Each folder's process: a forked child inherits this, and must leave its parent's folders alone.
_makers: dict[Path, int] = {}


def make_scratch(prefix: str = "blocklift-", parent: Path | None = None) -> Path:
    _swap_handlers(signal.SIG_DFL, _end)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).absolute()
    _makers[folder] = os.getpid()
    return folder


def remove_scratch(folder: Path) -> None:
    if _makers.get(folder) == os.getpid():
        shutil.rmtree(folder, ignore_errors=True)
    _makers.pop(folder, None)
    if not _makers:
        _swap_handlers(_end, signal.SIG_DFL)


@contextmanager
def scratch_folder(prefix: str = "blocklift-", parent: Path | None = None) -> Iterator[Path]:
    folder = make_scratch(prefix, parent)
    try:
        yield folder
    finally:
        remove_scratch(folder)


def _swap_handlers(old: object, new: "signal._HANDLER") -> None:
    """A program's own handlers stay, and so does nohup's. Only the main thread may set one."""
    if threading.current_thread() is threading.main_thread():
        for ending in ENDINGS:
            if signal.getsignal(ending) is old:
                signal.signal(ending, new)


def _end(number: int, _: object) -> None:
    """The process then dies of the same signal, as it would have without us."""
    for folder in list(_makers):
        remove_scratch(folder)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
