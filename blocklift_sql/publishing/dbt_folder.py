"""Puts dbt models in a folder that may also hold a user's own, and those of other analyses."""

import logging
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.errors import InputError
from blocklift_sql.output.files import staged
from blocklift_sql.output.ledger import Ledger

log = logging.getLogger(__name__)

_RELEASED_MARK = b"Written by blocklift sql --dbt, and replaced when it runs again."


def replace_models(plan: Plan, folder: Path, files: Mapping[str, str]) -> None:
    """Replaces and removes only what this analysis wrote here and nobody edited."""
    ledger = Ledger(folder, plan.name)
    with staged(folder, [*files, ledger.name]) as draft:
        released = [file for file in sorted(folder.iterdir()) if _is_released(plan, file)]
        for name, text in files.items():
            (draft / name).write_text(text, "utf-8", newline="")
            old = folder / name
            if old.exists() and not (old in released or ledger.is_untouched(name) or old.read_bytes() == text.encode()):
                cause = "was edited" if name in ledger.digests else "exists, and blocklift did not write it"
                raise InputError(f"{old} {cause}. Nothing was changed. Rename or delete it, or choose another folder.")
        stale = [name for name in ledger.digests if name not in files and ledger.is_untouched(name)]
        ledger.write(draft, files)
        _set_aside(released, folder)
    for name in stale:
        (folder / name).unlink()


def _is_released(plan: Plan, file: Path) -> bool:
    """Whether version 0.1.0 wrote it for this analysis. That kept no ledger, so it may have been edited."""
    is_named = file.stem in map(plan.published_name, plan.every_table()) or file.stem.startswith(
        f"blocklift_{plan.name}_"
    )
    if not file.is_file() or not (file.name == "schema.yml" or (is_named and file.suffix == ".sql")):
        return False
    text = file.read_bytes()
    return _RELEASED_MARK in text[:200] and (is_named or f"  - name: {plan.published_name('checks')}".encode() in text)


def _set_aside(files: list[Path], folder: Path) -> None:
    if not files:
        return
    backup = next(path for number in count(1) if not (path := folder / f"replaced_{number}").exists())
    backup.mkdir()
    for file in files:
        file.rename(backup / f"{file.name}.bak")  # dbt would build it under its own ending.
    log.warning("The models of blocklift-sql 0.1.0 are now in %s. Delete it, unless you had edited them.", backup)
