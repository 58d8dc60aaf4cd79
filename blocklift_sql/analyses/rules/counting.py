"""Counts itemsets, and says what would fit if there are too many."""

import math
from decimal import Context, Decimal

from blocklift_sql.analyses import faults
from blocklift_sql.analyses.rules import tuning
from blocklift_sql.analyses.rules.plan import LIMITS
from blocklift_sql.analyses.totals import without_needless_guard
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import listing, suggestion
from blocklift_sql.output.rows import Row


def count_itemsets(engine: Engine, plan: Plan) -> Plan:
    plan = without_needless_guard(engine, plan)
    if engine.runs_in_steps:
        plan = tuning.count_by_length(engine, plan)
    faults.raise_first(
        engine, plan, "basket_checks", ["unreadable_count", "no_rows", "no_items", "unknown_target_item"], _details
    )
    return plan


def _details(engine: Engine, plan: Plan, error: Row) -> str:
    if error["name"] == "unreadable_count":
        return faults.held(faults.examples(engine, plan, "basket_examples", error))
    if error["name"] == "unknown_target_item":
        [(unknown,)] = engine.table(plan, "unknown_targets").min("item").fetchall()
        known = [item for item, _ in engine.table(plan, "target_choices").order("all_mentions desc, item").fetchall()]
        return suggestion(unknown or "", known) or f" The commonest items are {listing(known[:5])}."
    if error["name"] != "too_many_rules":
        return ""
    support = _safe_support(engine, plan, error["count"])
    mends = [f"min_support {support:f}"] if support is not None and support <= 1 else []
    if error["count"] > 2:
        mends.append(f"max_length {error['count'] - 1}")
    for (size,) in engine.table(plan, "outsized_basket").fetchall():
        mends.append(f"leaving out the largest baskets with `where`: one holds {size:,} frequent items")
    if plan.context["roles"].slice_by:
        mends.append("leaving out the smallest slices, where every combination has enough support")
    return f" Try {', or '.join(mends) or 'leaving out the commonest items with `where`'}."


def _safe_support(engine: Engine, plan: Plan, counted: int) -> Decimal | None:
    """If some length has no more itemsets than m items can form, no greater length has (Kruskal and Katona)."""
    [(baskets,)] = engine.table(plan, "basket_checks").filter("name = 'baskets'").select("count").fetchall()
    lengths = range(2, plan.context["longest"] + 1)
    countable = max(LIMITS.work / baskets, LIMITS.bitset_work / plan.context.get("rows_per_candidate", math.inf))

    def fits(items: int) -> bool:
        rules = sum(length * math.comb(items, length) for length in lengths)
        return bool(rules <= min(LIMITS.rules, countable))

    items = 2
    while fits(items + 1):
        items += 1
    allowed = {length: math.comb(items, length) for length in range(1, counted + 1)}
    [(unsafe,)] = engine.table(plan.given(allowed=allowed), "unsafe_support").fetchall()
    return None if unsafe is None else Context(prec=2).next_plus(Decimal(repr(unsafe)))
