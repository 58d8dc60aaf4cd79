"""Counts itemsets, and says what would fit if there are too many.

Where steps run one at a time, each length is counted in the cheaper of two ways, and in passes if it is large.
"""

import math
from collections.abc import Iterator
from decimal import Context, Decimal

from blocklift_sql import faults
from blocklift_sql.analyses.rules.plan import RulesContext
from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine
from blocklift_sql.errors import listing, suggestion
from blocklift_sql.output.rows import Row, records
from blocklift_sql.totals import without_needless_guard

LARGEST_BATCH = 4096
BITS_PER_ROW = 256
"""About as many bits are counted in the time that one row of extensions takes."""
ROWS_PER_BIT_SET = 2
"""Making the bitsets again takes as long as this many rows of extensions for each item in each basket."""
CANDIDATES_PER_PASS = 2_000_000
"""Each takes about 150 bytes while it is counted."""
LISTS_SHARE_OF_MEMORY = 0.35
_MOST_LISTING_PASSES = 32


def count_itemsets(engine: Engine, plan: Plan[RulesContext]) -> Plan[RulesContext]:
    plan = engine.in_steps(without_needless_guard(engine, plan), count_by_length)
    faults.raise_first(
        engine, plan, "basket_checks", ["unreadable_count", "no_rows", "no_items", "unknown_target_item"], _details
    )
    return plan


def count_by_length(engine: Engine, plan: Plan[RulesContext]) -> Plan[RulesContext]:
    # These read the source, whose own joins need the optimizer.
    plan = _with_batches(engine, _with_ids_on_bits(engine, plan))
    plan = _list_baskets(engine, plan.given(in_steps=True))
    plan = plan.given(has_outsized_basket=len(engine.table(plan, "outsized_basket")) > 0)
    # Every join here streams its left side. DuckDB underestimates that side, and would hold it all in memory.
    with engine.workspace.joining_as_written():
        _count_items(engine, plan)
        extension_rows = {}
        for length in range(1, plan.context.longest + 1):
            [costs] = records(engine.table(plan, f"counting_costs_{length}"))
            if not costs["candidates"] or length == plan.context.longest:
                break
            _count(engine, plan, length + 1, costs)
            extension_rows[length + 1] = costs["extension_rows"]
        plan = plan.given(longest_found=max(length if costs["itemsets"] else length - 1, 2))
        engine.fetch(plan, ["itemsets"])
    if plan.context.sizes_may_differ and len(engine.table(plan, "size_differences")):
        _count_by_size(engine, plan, sum(extension_rows.get(length, 0) for length in range(plan.context.deepest)))
        return plan
    return plan.given(has_one_size=True)


def _with_ids_on_bits(engine: Engine, plan: Plan[RulesContext]) -> Plan[RulesContext]:
    roles = plan.context.roles
    if not roles.basket or roles.basket.type != "integer" or roles.slice_by:
        return plan
    ranges = engine.table(plan, "basket_id_range").fetchall()
    return plan.using(baskets="baskets_on_bits").given(id_range=ranges[0]) if ranges else plan


def _with_batches(engine: Engine, plan: Plan[RulesContext]) -> Plan[RulesContext]:
    engine.recompute(plan, "batch_sizes")
    [(baskets, kinds)] = engine.table(plan, "batch_sizes").fetchall()
    batches = math.ceil(baskets / LARGEST_BATCH)
    size = math.ceil(baskets / batches)
    return plan.given(batch_size=size, rows_per_candidate=(batches + kinds - 1) * (1 + size / BITS_PER_ROW))


def _list_baskets(engine: Engine, plan: Plan[RulesContext]) -> Plan[RulesContext]:
    """DuckDB can't spill lists that are still growing."""
    [(needed, allowed)] = engine.table(plan, "listing_size").fetchall()
    passes = min(math.ceil(needed / (allowed * LISTS_SHARE_OF_MEMORY)), _MOST_LISTING_PASSES)
    if passes <= 1:
        engine.fetch(plan, ["basket_items"])
        return plan
    parts = list(_in_passes(engine, plan, "basket_items", passes))
    return plan.using(basket_items="basket_items_from_parts").given(parts=len(parts))


def _count_items(engine: Engine, plan: Plan[RulesContext]) -> None:
    """Mentions won't do if baskets have weights, or if only those with a target will be extended."""
    may_do = plan.context.roles.basket and not (plan.context.target_items and plan.context.longest == 2)
    parts = ["unrepeated_items"] if may_do and len(engine.table(plan, "unrepeated_items")) else []
    engine.fetch(plan.given(counted_parts=parts), ["itemsets_1"])


def _count(engine: Engine, plan: Plan[RulesContext], length: int, costs: Row) -> None:
    extension_rows, candidates = costs["extension_rows"], costs["candidates"]
    on_bitsets = _bitsets_are_cheaper(plan, extension_rows, candidates)
    plan = plan.given(stems=f"stems_{length}", counted_length=length, on_bitsets=on_bitsets)
    # Counting only the candidates takes a join, which pays if the other combinations could fill a pass.
    plan = plan.given(checks_siblings=length > 2 and costs["combinations"] > CANDIDATES_PER_PASS)
    parts, found = [], 0
    if (passes := math.ceil(min(extension_rows, candidates) / CANDIDATES_PER_PASS)) > 1:
        for part in _in_passes(engine, plan, f"frequent_counts_{length}", passes):
            parts.append(part)
            found += len(engine.table(plan, part))
            if found > plan.context.limits.rules:
                break  # They will be refused, whatever the rest holds.
    engine.fetch(plan.given(counted_parts=parts), [f"itemsets_{length}"])


def _count_by_size(engine: Engine, plan: Plan[RulesContext], extension_rows: float) -> None:
    """Counts the antecedents again, which takes these rows of extensions at most."""
    plan = _with_batches(engine, plan.given(stems="antecedents", by_size=True))
    [(entries,)] = engine.table(plan, "basket_sizes").sum("basket_size * count").fetchall()
    extension_rows -= ROWS_PER_BIT_SET * entries
    on_bitsets = _bitsets_are_cheaper(plan, extension_rows, len(engine.table(plan, "antecedents")))
    with engine.workspace.joining_as_written():
        if on_bitsets:
            engine.recompute(plan, "item_bitsets")
        lengths = range(1, plan.context.deepest)
        engine.fetch(plan.given(on_bitsets=on_bitsets), [f"counts_by_size_{length}" for length in lengths])


def _bitsets_are_cheaper(plan: Plan[RulesContext], extension_rows: float, candidates: int) -> bool:
    return candidates * plan.context.rows_per_candidate < extension_rows


def _in_passes(engine: Engine, plan: Plan[RulesContext], model: str, passes: int) -> Iterator[str]:
    """Stores a share of the model's rows at a time, and names each table."""
    for this_pass in range(passes):
        part = f"{model}_{this_pass}"
        engine.set_aside(plan.given(passes=passes, this_pass=this_pass), model, part)
        yield part


def _details(engine: Engine, plan: Plan[RulesContext], error: Row) -> str:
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
    if plan.context.roles.slice_by:
        mends.append("leaving out the smallest slices, where every combination has enough support")
    return f" Try {', or '.join(mends) or 'leaving out the commonest items with `where`'}."


def _safe_support(engine: Engine, plan: Plan[RulesContext], counted: int) -> Decimal | None:
    """If some length has no more itemsets than m items can form, no greater length has (Kruskal and Katona)."""
    [(baskets,)] = engine.table(plan, "basket_checks").filter("name = 'baskets'").select("count").fetchall()
    limits, lengths = plan.context.limits, range(2, plan.context.longest + 1)
    countable = max(limits.work / baskets, limits.bitset_work / plan.context.rows_per_candidate)

    def fits(items: int) -> bool:
        rules = sum(length * math.comb(items, length) for length in lengths)
        return rules <= min(limits.rules, countable)

    items = 2
    while fits(items + 1):
        items += 1
    allowed = {length: math.comb(items, length) for length in range(1, counted + 1)}
    [(unsafe,)] = engine.table(plan.given(allowed=allowed), "unsafe_support").fetchall()
    return None if unsafe is None else Context(prec=2).next_plus(Decimal(repr(unsafe)))
