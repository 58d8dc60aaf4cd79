"""The table macros of `rules`."""

from blocklift_sql.analyses.signature import Signature
from blocklift_sql.engines.any_table import Cell

SIGNATURE = Signature(
    arguments=["baskets", "min_support", "min_confidence", "max_length", "target_item", "confidence_level"],
    columns=lambda *_: {"baskets": {"basket_id": Cell("id"), "item": Cell("label")}},
    checks="basket_checks",
    choices={"max_length": range(2, 7)},
)
