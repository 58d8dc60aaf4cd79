"""The lines of a text file, whatever its compression."""

import codecs
import gzip
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import duckdb

from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.loading import cause
from blocklift_sql.inputs.sources.parts import Part
from blocklift_sql.inputs.workspace import Workspace, is_out_of_disk

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LONGEST_LINE = 2_000_000
_OPENERS: dict[str, Callable[..., Any]] = {"uncompressed": open, "gzip": gzip.open, "zstd": zstd.open}


def codec(encoding: str | None) -> str:
    """Python's name for an encoding."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError as error:
        raise InputError(f"encoding {encoding!r} is unknown. Use a name such as 'cp1252' or 'utf-16'.") from error
    return codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")


def read_lines(workspace: Workspace, part: Part, encoding: str, longest: int | None = LONGEST_LINE) -> Iterator[str]:
    lines = _remote_lines(workspace, part, encoding) if part.remote else _local_lines(part, encoding)
    with _explained(part, encoding):
        for number, line in enumerate(lines, 1):
            if longest and len(line) > longest:
                raise InputError(
                    f"{part.name}, line {number}: longer than the limit of {longest:,} characters. "
                    "Check that this is a table with one row a line, or convert it to Parquet."
                )
            if "\0" in line:
                raise UnicodeError(f"line {number} holds a NUL byte")
            yield line.removeprefix("\ufeff")


def as_utf8(workspace: Workspace, part: Part, encoding: str) -> Part:
    """A copy that DuckDB can read, converted in blocks."""
    copy = workspace.scratch / workspace.new_name("utf8")
    with (
        copy.open("w", encoding="utf-8", newline="") as target,
        _explained(part, encoding),
        _OPENERS[part.compression](part.location, "rt", encoding=encoding, newline="") as stream,
    ):
        shutil.copyfileobj(stream, target)
    return Part(part.name, copy.as_posix())


def require_whole(parts: Iterable[Part]) -> None:
    """DuckDB takes a zstd file that was cut short for a shorter file, and before 2.0 a gzip file too."""
    unchecked = {"zstd", "gzip"} if duckdb.__version__.startswith("1.") else {"zstd"}
    for part in parts:
        if part.compression in unchecked and not part.remote:
            with _explained(part, "utf-8"), _OPENERS[part.compression](part.location, "rb") as stream:
                while stream.read(1 << 20):
                    pass


@contextmanager
def _explained(part: Part, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        example = str(error)
        if isinstance(error, UnicodeDecodeError):
            example = f"near {error.object[max(error.start - 20, 0) : error.end + 20]!r}"
        raise InputError(
            f"{part.name} is not {encoding.upper()} text ({example}). Set encoding to the one it was "
            "saved in, such as 'cp1252' or 'utf-16', or save it as UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error, zstd.ZstdError, duckdb.Error) as error:
        if is_out_of_disk(error):
            raise
        raise InputError(
            f"Can't read {part.name}: {cause(error)}. If it is damaged or cut short, export it again."
        ) from None


def _local_lines(part: Part, encoding: str) -> Iterator[str]:
    with _OPENERS[part.compression](part.location, "rt", encoding=encoding, newline="") as stream:
        yield from iter(partial(stream.readline, LONGEST_LINE + 1), "")


def _remote_lines(workspace: Workspace, part: Part, encoding: str) -> Iterator[str]:
    if encoding != "utf-8":
        raise InputError(f"{part.name}: encoding applies only to local files. Download it first.")
    with workspace.connection.cursor() as cursor:
        cursor.execute(render("sources/lines.sql", part=part, longest=LONGEST_LINE))
        while batch := cursor.fetchmany(2048):
            yield from (f"{line or ''}\n" for (line,) in batch)
