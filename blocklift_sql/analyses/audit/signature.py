"""An audit's table macros."""

from blocklift_sql.analyses.audit.settings import AuditSettings
from blocklift_sql.analyses.signature import Signature
from blocklift_sql.engines.any_table import Cell, Columns

_LABELS = {"attribute": Cell("labels", "cast(null as varchar)"), "cluster": Cell("label", "cast(null as varchar)")}
# With no item column, rows that have the same labels are one item.
_ANY_ITEM = Cell(
    "id", "concat('#', trim(cast(own_cluster as varchar)), '#', trim(cast(own_attribute as varchar)), '#')"
)


def _columns(settings: AuditSettings, table: str) -> Columns:
    needs_item = settings.items is not None or settings.selections_only or table == "impact"
    item = Cell("id") if needs_item else _ANY_ITEM
    return {
        "votes": {"voter_id": Cell("id"), "block": Cell("label"), "selected": Cell("flag"), **_LABELS, "item_id": item},
        "voters": {"voter_id": Cell("id", joins=settings.votes), "block": Cell("label")},
        "items": {"item_id": Cell("id", joins=settings.votes), **_LABELS},
        "targets": {"block": Cell("label"), "attribute": Cell("labels")},
    }


SIGNATURE = Signature(
    arguments=[
        *("votes", "voters", "items", "targets", "reference", "alpha", "confidence_level", "top"),
        *("own_group", "paired", "independent_rows", "selections_only"),
    ],
    columns=_columns,
    checks="input_checks",
)
