"""Tells which of a source's files are data, and in what format."""

import codecs
import glob
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

import duckdb

from blocklift_sql.errors import InputError, listing
from blocklift_sql.inputs.addresses import scheme, without_credentials
from blocklift_sql.inputs.sources.listing import CLUTTER, Listing, escaped, expand, matches
from blocklift_sql.inputs.sources.loading import cause
from blocklift_sql.inputs.workspace import Workspace

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = ("-", "/dev/stdin")
_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv"], "CSV"),
    **dict.fromkeys([".parquet", ".parq", ".pq"], "Parquet"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "JSON"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"], "Excel"),
    **{".avro": "Avro", ".orc": "ORC", ".arrow": "Arrow", ".feather": "Arrow"},
}
_COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".zst": "zstd", ".zstd": "zstd"}
_OPENERS: dict[str, Callable[..., Any]] = {"gzip": gzip.open, "zstd": zstd.open}
# Warehouses write parts without an extension. A header may start with ORCID, but holds no control codes.
_UNREAD = {rb"Obj\x01": "Avro", rb"(?s)ORC.{0,32}[\x00-\x08]": "ORC", rb"ARROW1\x00": "Arrow"}
_SIGNATURES = {rb"PAR1": "Parquet", rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON"}
_PACKED = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_SMALL = 1 << 24


@dataclass(frozen=True)
class Part:
    name: str
    location: str
    """An absolute path or a URL."""
    format: str = "CSV"
    compression: str = "uncompressed"
    remote: bool = False
    marked: bool = False
    """Whether it starts with UTF-8's byte-order mark."""
    size: int = 0

    @property
    def pattern(self) -> str:
        return escaped(self.location)


@dataclass(frozen=True)
class Export:
    """The files of one source."""

    name: str
    parts: tuple[Part, ...]
    """Those that hold any bytes."""
    files: tuple[Path, ...] = ()
    root: str = ""
    """The named folder. Only folders below it are partitions."""
    pattern: str | None = None
    """A glob that DuckDB expands to these same files, and so will follow new ones."""

    def partitions(self, part: Part) -> list[str]:
        folders = part.location[len(self.root) :].split("/")[:-1] if self.root else []
        return [folder.partition("=")[0] for folder in folders if "=" in folder[1:]]


def names_files(text: str) -> bool:
    """Whether text given beside a database means files. A bare folder name may as well be a table."""
    try:
        path = Path(text).expanduser()
        is_file = text in STANDARD_INPUT or path.is_file() or path.is_fifo()
        return bool(scheme(text) or is_file or ("/" in text and (path.is_dir() or matches(path))))
    except PermissionError:
        return True
    except (OSError, RuntimeError):  # A SELECT can be too long for a file name.
        return False


def looks_like_files(text: str) -> bool:
    """Whether text given with no database means files, even ones that aren't there."""
    has_extension = text.lower().endswith((*_FORMATS, *_COMPRESSIONS))
    return has_extension or names_files(text) or Path(text[:200]).is_dir()


def find_export(workspace: Workspace, name: str, found: Listing) -> Export:
    """The same rules hold on disk and in an object store."""
    data = [file for file in found.sizes if not found.root or not _is_clutter(workspace, found, file)]
    if not data:
        raise InputError(f"{name} holds no data files. Name a file, or the folder that has the parts.")
    parts = tuple(_part(workspace, found, file, name) for file in _once(found, data) if found.sizes[file])
    if not parts:
        raise InputError(f"{name} is empty: it has not even a header. Export it again.")
    examples = {part.format: without_credentials(part.location).rpartition("/")[2] for part in parts}
    if len(examples) > 1:
        raise InputError(
            f"{name} holds files of more than one format, such as {listing(examples.values())}. "
            "Name the parts with a glob, such as 'folder/*.csv'."
        )
    files = () if found.remote else tuple(map(Path, data))
    return Export(name, parts, files, found.root, _pattern(workspace, found, parts) if found.root else None)


@contextmanager
def open_bytes(workspace: Workspace, part: Part) -> Iterator[Any]:
    """The content, unpacked. A remote part is fetched whole."""
    try:
        with _fetched(workspace, part) if part.remote else Path(part.location).open("rb") as stream:
            yield _OPENERS[part.compression](stream) if part.compression in _OPENERS else stream
    except PermissionError:
        raise
    except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
        raise InputError(
            f"Can't read {part.name}: {cause(error)}. If it is damaged or cut short, export it again."
        ) from None


def may_hold(workspace: Workspace, part: Part, byte: bytes) -> bool:
    """A file that is slow to read twice is not searched."""
    if part.remote or part.compression != "uncompressed":
        return True
    with open_bytes(workspace, part) as stream:
        return any(byte in block for block in iter(lambda: stream.read(1 << 18), b""))


def _fetched(workspace: Workspace, part: Part) -> io.BytesIO:
    [(content,)] = workspace.connection.execute("select content from read_blob(?)", [part.pattern]).fetchall()
    return io.BytesIO(content)


def _is_clutter(workspace: Workspace, found: Listing, file: str) -> bool:
    if re.search(CLUTTER, found.below(file)):
        return True
    # Athena's list of the files that it wrote, under a name that a table could have too.
    listed = Part(file, file, remote=found.remote, size=found.sizes[file])
    return file.endswith("manifest.csv") and _start(workspace, listed).startswith(b"s3://")


def _once(found: Listing, files: list[str]) -> list[str]:
    """Without second ways to one file, such as through a link named latest. Partitions tell two uses apart."""
    if found.remote or len({Path(file).stat().st_ino for file in files}) == len(files):
        return files
    real = {file: Path(file).resolve() for file in files}
    keys = {file: tuple(re.findall(r"[^/]*=[^/]*/", found.below(file))) for file in files}
    partitioned = {real[file] for file in files if keys[file]}
    ways = {(real[file], keys[file]): file for file in reversed(files) if keys[file] or real[file] not in partitioned}
    return sorted(ways.values())


def _pattern(workspace: Workspace, found: Listing, parts: tuple[Part, ...]) -> str | None:
    first = PurePosixPath(found.below(parts[0].location))
    pattern = found.pattern or escaped(found.root) + "/[!._]*" * (len(first.parts) - 1) + glob.escape(first.suffix)
    # DuckDB passes over an empty file, unless it is to be Parquet.
    is_parquet = parts[0].format == "Parquet"
    matched = {file for file in expand(workspace, [pattern]) if is_parquet or found.sizes.get(file, 1)}
    return pattern if matched == {part.location for part in parts} else None


def _part(workspace: Workspace, found: Listing, file: str, source: str) -> Part:
    name = f"{found.below(file)[1:]} in {source}" if found.root else source
    suffixes = [suffix.lower() for suffix in reversed(PurePosixPath(without_credentials(file)).suffixes)]
    last = suffixes[0] if suffixes else ""
    if last in {".zip", ".bz2", ".xz", ".7z", ".tar", ".tgz"}:
        raise InputError(f"{name} is an archive. Unpack it first; only gzip and zstd are read directly.")
    stated = next((_FORMATS[suffix] for suffix in suffixes if suffix in _FORMATS), None)
    part = Part(name, file, remote=found.remote, size=found.sizes[file])
    start = b"" if found.remote and stated else _start(workspace, part)
    if start[8:12] == b"DUCK":
        raise InputError(f"{name} is a DuckDB database. Give it as database, and a table name as the source.")
    packed = next((kind for mark, kind in _PACKED.items() if start.startswith(mark)), None)
    part = replace(part, compression=packed or _COMPRESSIONS.get(last, "uncompressed"))
    if packed:
        start = _start(workspace, part)
    unread = next((kind for mark, kind in _UNREAD.items() if re.match(mark, start)), stated)
    if unread in _UNREAD.values():
        raise InputError(f"{name} is an {unread} file, a format that is not read. Export it as Parquet, JSON or CSV.")
    seen = next((kind for mark, kind in _SIGNATURES.items() if re.match(mark, start)), "CSV")
    return replace(part, format=stated or seen, marked=start.startswith(codecs.BOM_UTF8))


def _start(workspace: Workspace, part: Part) -> bytes:
    if part.remote and part.size > _SMALL:
        # Too large to fetch for its first bytes, so DuckDB's readers are asked instead.
        for reader, start in {"read_parquet": b"PAR1", "read_json_objects": b'{"'}.items():
            with suppress(duckdb.InvalidInputException):
                workspace.connection.execute(f"from {reader}(?) limit 1", [part.pattern]).fetchall()
                return start
        return b""
    with open_bytes(workspace, part) as stream:
        return bytes(stream.read(64))
