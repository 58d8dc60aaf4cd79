"""Refuses a folder that holds the same export twice."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import combinations, islice
from pathlib import PurePosixPath

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.loading import reading
from blocklift_sql.inputs.sources.parts import Export, Part, open_bytes
from blocklift_sql.inputs.workspace import Workspace

COPY_MARK = r"(?i)copy of |[ _-]+(copy|kopie|copie|copia)( \d+)?| ?\(\d+\)|\.(gz|gzip|zst|zstd)$"
"""What browsers, file managers and compressors add to a name."""
_BACKUP = re.compile(r"(\.(bak|backup|old|orig|tmp|part|crdownload)|~)$", re.IGNORECASE)
# Parts with fewer different rows than this can be equal by chance.
_TELLING_ROWS = 50
_START = 1 << 16


def refuse_copies(workspace: Workspace, export: Export) -> None:
    if len(export.parts) == 1:
        return
    locations = {part.location for part in export.parts}
    for part in export.parts:
        if _BACKUP.search(part.location) and _BACKUP.sub("", part.location) in locations:
            raise _refusal(f"{part.name} is a backup or a draft of the file beside it")

    def partition(part: Part) -> Hashable:
        return tuple(folder for folder in part.location[len(export.root) :].split("/")[:-1] if "=" in folder)

    def start(part: Part) -> bytes:
        with open_bytes(workspace, part) as stream:
            return hashlib.sha256(stream.read(_START)).digest()

    def whole(part: Part) -> bytes:
        with open_bytes(workspace, part) as stream:
            return hashlib.file_digest(stream, "sha256").digest()

    groups = [_worth_reading(export.parts)]
    for key in (partition, start, whole):
        groups = [alike for group in groups for alike in _alike(group, key)]
    for group in groups:
        named = [*_alike(group, _original), *(pair for pair in combinations(group[:20], 2) if _extends(*pair))]
        if named or _is_telling(workspace, group[0]):
            first, second, *_ = named[0] if named else group
            raise _refusal(f"{first.name} and {second.name} are copies of each other")


def lookalikes(export: Export) -> list[Part]:
    """Parts with the name and size of a copy, which only their content tells apart."""
    return [part for group in _alike(export.parts, lambda part: (part.size, _original(part))) for part in group]


def _refusal(cause: str) -> InputError:
    return InputError(f"{cause}, so rows would count twice. Move one away, or name the parts with a glob.")


def _alike(parts: Iterable[Part], key: Callable[[Part], Hashable]) -> list[list[Part]]:
    groups = defaultdict(list)
    for part in parts:
        groups[key(part)].append(part)
    return [group for group in groups.values() if len(group) > 1]


def _worth_reading(parts: tuple[Part, ...]) -> list[Part]:
    """A remote part must be fetched whole, so it needs the size or the name of another."""
    sizes, names = Counter(part.size for part in parts), Counter(map(_original, parts))
    return [part for part in parts if not part.remote or sizes[part.size] > 1 or names[_original(part)] > 1]


def _original(part: Part) -> str:
    folder, _, name = part.location.rpartition("/")
    return f"{folder}/{re.sub(COPY_MARK, '', name).lower()}"


def _extends(first: Part, second: Part) -> bool:
    """As votes_final.csv does votes.csv, and part-10.csv doesn't part-1.csv."""
    short, long = sorted((str(PurePosixPath(_original(part)).with_suffix("")) for part in (first, second)), key=len)
    rest = long.removeprefix(short)
    return long.startswith(short) and "/" not in rest and not short[-1].isdigit() and not rest[:1].isalpha()


def _is_telling(workspace: Workspace, part: Part) -> bool:
    if part.format == "Parquet":
        query = "select count(*) from (select distinct * from read_parquet(?, hive_partitioning = false) limit ?)"
        with reading(part.name, "If it is damaged, export it again."):
            return workspace.connection.execute(query, [part.pattern, _TELLING_ROWS]).fetchall() == [(_TELLING_ROWS,)]
    if part.format == "Excel":  # It holds the time at which it was saved.
        return True
    with open_bytes(workspace, part) as stream:
        rows = re.finditer(rb"[^\r\n}]+", stream.read(16 * _START))
        return len({row[0] for row in islice(rows, 100_000)}) > _TELLING_ROWS
