"""Does this group select things with attribute X more than expected?"""

from importlib import import_module

from blocklift_sql.analyses import NAMES

# A name is imported when it is first used, so that a run waits only for its own code.
# Editors and mypy find them all in __init__.pyi.
_MODULES = {
    "InputError": "errors",
    "Tier": "tiers",
    "classify": "tiers",
    "demo": "simulation.writing",
    "macros": "publishing.macros",
    "simulate": "simulation.writing",
    "sql": "publishing.script",
    "views": "publishing.views",
}
_ANALYSES = {own: name for name in NAMES for own in (name, f"{name.title()}Settings", f"{name.title()}Result")}
__all__ = [*_MODULES, *_ANALYSES]


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    if name not in _ANALYSES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    analysis = import_module(f"{__name__}.analyses.{_ANALYSES[name]}").ANALYSIS
    for export in (analysis.function(), analysis.settings, analysis.result):
        globals().setdefault(export.__name__, export)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
