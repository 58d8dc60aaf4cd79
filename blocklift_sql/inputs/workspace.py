"""A private DuckDB database and scratch folder, where all local work happens."""

import itertools
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.scratch import make_scratch, remove_scratch


class Workspace:
    """Users' own connections and files are only ever read, because every step is stored here."""

    def __init__(self, memory_limit: str | None = None, threads: int | None = None) -> None:
        self.scratch = make_scratch()
        self._remove_scratch = weakref.finalize(self, remove_scratch, self.scratch)
        self._serial = itertools.count(1)
        config: dict[str, str | bool | int | float | list[str]] = {
            "temp_directory": str(self.scratch / "spill"),
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
        if memory_limit:
            config["memory_limit"] = memory_limit
        if threads:
            config["threads"] = threads
        try:
            self.connection = duckdb.connect(config=config)
        except duckdb.Error as error:
            raise InputError(f"memory_limit {memory_limit!r} is not a size. Write one such as '4GB'.") from error
        self.connection.execute("set enable_progress_bar = false; set timezone = 'UTC'")

    def new_name(self, stem: str) -> str:
        """A name for a table or scratch file that nothing else here has."""
        return f"blocklift_{stem}_{next(self._serial)}"

    @contextmanager
    def joining_as_written(self) -> Iterator[None]:
        """Meanwhile, joins run in the order given, and the right side of each is the one that is held in memory."""
        self.connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
        try:
            yield
        finally:
            self.connection.execute("reset disabled_optimizers")

    def close(self) -> None:
        self.connection.close()
        self._remove_scratch()


def is_out_of_disk(error: Exception) -> bool:
    return bool(re.search("No space left|quota exceeded|File too large|max_temp_directory_size", str(error)))


def is_locked(error: Exception) -> bool:
    """Whether a database file is held by another program, or by another connection in this one."""
    return bool(re.search("set lock|handle conflict|already (open|attached)|another process|same database", str(error)))


@contextmanager
def explained() -> Iterator[None]:
    """Turn DuckDB's complaints about the user's data, expressions or machine into advice."""
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except (duckdb.Error, OSError) as error:
        if isinstance(error, OSError) and not is_out_of_disk(error):
            raise
        cause = str(error).partition("\n")[0]
        if re.search("(?i)connection.* closed", cause):
            raise InputError("The result, or the connection that it reads, has been closed.") from error
        if ours := cause.partition("Error: [blocklift] ")[2]:
            raise InputError(ours) from error
        if is_out_of_disk(error):
            mend = "Out of disk. Free some space, point TMPDIR at a larger disk, or raise memory_limit."
        elif isinstance(error, duckdb.OutOfMemoryException):
            mend = "Out of memory. Raise memory_limit, lower threads, or keep fewer rows with `where`."
        elif isinstance(error, duckdb.ConversionException):
            mend = "An expression met a value of the wrong kind. Mend the cell, or use try_cast on its column."
        else:
            mend = "DuckDB could not run this. Check the sources and expressions."
        raise InputError(f"{mend} ({cause})") from error
