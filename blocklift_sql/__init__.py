"""Does this group select things with attribute X more than expected?"""

from blocklift_sql.analyses.registry import ANALYSES
from blocklift_sql.errors import InputError
from blocklift_sql.publishing.macros import macros
from blocklift_sql.publishing.script import sql
from blocklift_sql.publishing.views import views
from blocklift_sql.simulation.writing import demo, simulate
from blocklift_sql.tiers import Tier, classify

__all__ = ["InputError", "Tier", "classify", "demo", "macros", "simulate", "sql", "views"]

# Each analysis adds its function, settings and result. Editors and mypy find them in __init__.pyi.
for _analysis in ANALYSES.values():
    for _export in (_analysis.function(), _analysis.settings, _analysis.result):
        globals()[_export.__name__] = _export
        __all__ += [_export.__name__]
