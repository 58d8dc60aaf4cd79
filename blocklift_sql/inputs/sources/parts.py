"""Finds the data files behind a path, glob, folder or URL."""

import codecs
import glob
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import duckdb

from blocklift_sql.errors import InputError, listing, suggestion
from blocklift_sql.inputs.addresses import scheme, without_credentials
from blocklift_sql.inputs.sources.loading import cause
from blocklift_sql.inputs.workspace import Workspace

_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv"], "CSV"),
    **dict.fromkeys([".parquet", ".parq", ".pq"], "Parquet"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "JSON"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"], "Excel"),
}
_COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".zst": "zstd", ".zstd": "zstd"}
# Warehouses write parts without an extension.
_SIGNATURES = {b"PAR1": ".parquet", b"\x1f\x8b": ".gz", b"\x28\xb5\x2f\xfd": ".zst", b'{"': ".json"}
_NOT_DATA = re.compile(r"^([._]|~\$)|(manifest(\.json)?|\.(crc|md5|sha\d+|md)|^readme(\.\w+)?)$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")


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

    @property
    def pattern(self) -> str:
        """DuckDB reads every path as a glob, and would take e[1].csv for e1.csv."""
        return self.location if self.remote else glob.escape(self.location)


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
        return bool(scheme(text) or path.is_file() or ("/" in text and (path.is_dir() or _matches(path))))
    except (OSError, RuntimeError):  # A SELECT can be too long for a file name.
        return False


def looks_like_files(text: str) -> bool:
    """Whether text given with no database means files, even ones that aren't there."""
    has_extension = text.lower().endswith((*_FORMATS, *_COMPRESSIONS))
    return has_extension or names_files(text) or Path(text[:200]).is_dir()


def find_export(workspace: Workspace, text: str, role: str) -> Export:
    if scheme(text):
        return _find_remote(workspace, text)
    path = Path(text).expanduser().absolute()
    if text and path.is_dir():
        root, found = path, list(path.rglob("*"))
    elif path.is_file():
        return _export(text, [path], root=None)
    elif found := _matches(path):
        root = next(folder for folder in path.parents if folder.is_dir())
    else:
        nearby = [file.name for file in path.parent.glob("*")]
        raise InputError(
            f"{role}: no file matches {text!r}.{suggestion(path.name, nearby)} Check the path or, for a "
            "table or a SELECT, set database."
        )
    files = sorted(
        file for file in found if file.is_file() and not any(map(_NOT_DATA.search, file.relative_to(root).parts))
    )
    if not files:
        raise InputError(f"{role}: {text} holds no data files. Name a file, or the folder that has the parts.")
    if root == path:
        levels = "/[!._]*" * len(files[0].relative_to(root).parts)
        pattern = glob.escape(root.as_posix()) + levels + glob.escape(files[0].suffix)
    else:
        pattern = f"{glob.escape(root.as_posix())}/{path.relative_to(root).as_posix()}"
    return _export(text, files, root, pattern if _expand(workspace, pattern) == _locations(files) else None)


def _export(name: str, files: list[Path], root: Path | None, pattern: str | None = None) -> Export:
    parts = tuple(
        _local_part(file, f"{file.relative_to(root)} in {name}" if root else name)
        for file in files
        if file.stat().st_size
    )
    if not parts:
        raise InputError(f"{name} is empty: it has not even a header. Export it again.")
    examples = {part.format: Path(part.location).name for part in parts}
    if len(examples) > 1:
        raise InputError(
            f"{name} holds files of more than one format, such as {listing(examples.values())}. "
            "Name the parts with a glob, such as 'folder/*.csv'."
        )
    return Export(name, parts, tuple(files), root.as_posix() if root else "", pattern)


def _local_part(file: Path, name: str) -> Part:
    with file.open("rb") as stream:
        start = stream.read(16)
    if start[8:12] == b"DUCK":
        raise InputError(f"{name} is a DuckDB database. Give it as database, and a table name as the source.")
    if file.suffix.lower() in {".zip", ".bz2", ".xz", ".7z", ".tar", ".tgz"}:
        raise InputError(f"{name} is an archive. Unpack it first; only gzip and zstd are read directly.")
    implied = [suffix for signature, suffix in _SIGNATURES.items() if start.startswith(signature)]
    return Part(name, file.as_posix(), *_kind(implied + file.suffixes), marked=start.startswith(codecs.BOM_UTF8))


def _kind(suffixes: list[str]) -> tuple[str, str]:
    """The format and the compression."""
    last_first = [suffix.lower() for suffix in reversed(suffixes)]
    return (
        next((_FORMATS[suffix] for suffix in last_first if suffix in _FORMATS), "CSV"),
        next(
            (_COMPRESSIONS[suffix] for suffix in (last_first[:1] + last_first[-1:]) if suffix in _COMPRESSIONS),
            "uncompressed",
        ),
    )


def _matches(path: Path) -> list[Path]:
    root = next(folder for folder in (*path.parents, Path()) if folder.is_dir())
    pattern = str(path.relative_to(root))
    names = glob.glob(pattern, root_dir=root, recursive=True) if _WILDCARD.search(pattern) else []  # noqa: PTH207
    found = [root / name for name in names]
    return list({file for match in found for file in (match, *match.rglob("*"))})


def _locations(files: list[Path]) -> list[str]:
    return sorted(file.as_posix() for file in files)


def _expand(workspace: Workspace, pattern: str) -> list[str]:
    return sorted(file for (file,) in workspace.connection.execute("from glob(?)", [pattern]).fetchall())


def _find_remote(workspace: Workspace, url: str) -> Export:
    name = without_credentials(url)
    try:
        found = _expand(workspace, url + "**" if url.endswith("/") else url)
    except duckdb.Error as error:
        if needed := re.search(r"extension '?(\w+)", str(error)):
            raise InputError(
                f"Reading {name} needs DuckDB's {needed[1]} extension, which is not installed. Download the "
                f"files, or run once: python -c \"import duckdb; duckdb.install_extension('{needed[1]}')\""
            ) from None
        raise InputError(f"Can't list {name}: {cause(error)}. Check the URL and DuckDB's secrets.") from None
    paths = {location: PurePosixPath(without_credentials(location)) for location in found}
    parts = tuple(
        Part(without_credentials(location), location, *_kind(path.suffixes), remote=True)
        for location, path in paths.items()
        if not _NOT_DATA.search(path.name)
    )
    if not parts:
        raise InputError(f"No data file matches {name}. Check the URL; a folder's must end with a slash.")
    follows = found != [url] and len(parts) == len(found) and not url.endswith("/")
    return Export(name, parts, root=_WILDCARD.split(url)[0].rpartition("/")[0], pattern=url if follows else None)
