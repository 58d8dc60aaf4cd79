"""The mark at the end of an object's comment, which says that we made it, and in which format."""

import re
from typing import NamedTuple

from blocklift_sql.errors import InputError

FORMAT_VERSION = 1
_MARK = re.compile(r"\[blocklift-sql (\w+), format (\d+)\]$")


def mark(owner: str) -> str:
    return f"[blocklift-sql {owner}, format {FORMAT_VERSION}]"


class Existing(NamedTuple):
    """Something that a schema holds already."""

    name: str
    kind: str
    comment: str | None

    @property
    def owner(self) -> str | None:
        found = _MARK.search(self.comment or "")
        if found and int(found[2]) > FORMAT_VERSION:
            raise InputError(f"{self.name} was installed by a newer blocklift-sql. Upgrade, or choose another schema.")
        return found[1] if found else None
