"""Every analysis, imported, for the commands that serve them all."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from blocklift_sql.analyses import NAMES
from blocklift_sql.analyses.analysis import Analysis
from blocklift_sql.errors import InputError, listing
from blocklift_sql.inputs.project import load_settings
from blocklift_sql.inputs.settings import Settings

ANALYSES: dict[str, Analysis[Any]] = {name: import_module(f"{__package__}.{name}").ANALYSIS for name in NAMES}
EVERY_SETTINGS = [analysis.settings for analysis in ANALYSES.values()]


def choose(
    of: str, source: object, overrides: Mapping[str, Any], runs_queries: bool = True
) -> tuple[Analysis[Any], Settings]:
    if of not in ANALYSES:
        raise InputError(f"of = {of!r} is not one of {listing(ANALYSES)}.")
    for name in set(overrides) - set(ANALYSES[of].settings.__struct_fields__):
        if owner := next((other.name for other in ANALYSES.values() if name in other.settings.__struct_fields__), None):
            raise InputError(f"{name} is a setting of {owner}, not of {of}. Add --of {owner}, or leave it out.")
    return ANALYSES[of], load_settings(ANALYSES[of].settings, source, overrides, runs_queries)
