"""A record of the files that a command wrote in a folder, which tells them from copies and from edited ones."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Ledger:
    def __init__(self, folder: Path, owner: str) -> None:
        self.folder, self.name = folder, f".blocklift-{owner}.json"
        self.digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            recorded = dict(json.loads((folder / self.name).read_bytes()))
            self.digests = {name: digest for name, digest in recorded.items() if Path(name).name == name}

    def is_untouched(self, name: str) -> bool:
        return (
            name in self.digests and (self.folder / name).is_file() and digest(self.folder / name) == self.digests[name]
        )

    def write(self, draft: Path, names: Iterable[str]) -> None:
        """Record the files of a draft, in that draft."""
        digests = {name: digest(draft / name) for name in sorted(names)}
        (draft / self.name).write_text(json.dumps(digests, indent=2) + "\n", "utf-8")


def digest(file: Path) -> str:
    if file.suffix != ".parquet":  # Git may change the line ends of text, which is no edit.
        return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
