"""The settings behind a report, as a project file that is safe to pass on."""

import json
import os
from collections.abc import Mapping

from blocklift_sql.inputs.addresses import is_address, without_credentials
from blocklift_sql.inputs.settings import Settings, declared


def as_toml(settings: Settings) -> str:
    lines = []
    for name, field in declared(type(settings)).items():
        value = getattr(settings, name)
        if value is field.default or (isinstance(value, int | float) and value == field.default):
            continue
        reason = _reason_to_withhold(settings, name, value)
        lines.append(f"# {name}: {reason}" if reason else f"{name} = {_toml(value)}")
    return "\n".join(lines)


def _reason_to_withhold(settings: Settings, name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike | int | float | list | Mapping):
        return f"a {type(value).__name__} in Python"
    if name == "database" and is_address(str(value)):
        return "left out, because an address can hold a password"
    texts = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    if any(map(settings.is_private, texts)):
        return "left out, because it may name voters"
    return ""


def _toml(value: object) -> str:
    """TOML reads JSON's strings, numbers and truth values."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(str(key))} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple | set | frozenset):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value if isinstance(value, int | float) else without_credentials(str(value)), ensure_ascii=False)
