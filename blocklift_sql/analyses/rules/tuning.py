"""DuckDB's stepwise run: each length of itemset is counted in the cheaper of two ways."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from blocklift_sql.compiler.plan import Plan
from blocklift_sql.engines import Engine

LARGEST_BATCH = 4096
BITS_PER_ROW = 512
"""About as many bits are counted in the time that one row of extensions takes."""


def count_by_length(engine: Engine, plan: Plan) -> Plan:
    # These read the source, whose own joins need the optimizer.
    engine.fetch(plan, ["basket_size", "batch_sizes"])
    with _joins_as_written(engine):
        for length in range(1, plan.context["longest"] + 1):
            way = _cheaper_way(engine, plan, length) if length > 1 else plan
            if not len(engine.table(way, f"itemsets_{length}").filter("is_open")):
                return plan.given(deepest=length)
    return plan


def _cheaper_way(engine: Engine, plan: Plan, length: int) -> Plan:
    [(baskets, weights)] = engine.table(plan, "batch_sizes").fetchall()
    batches = math.ceil(baskets / LARGEST_BATCH)
    plan = plan.given(stems=f"stems_{length}", batch_size=math.ceil(baskets / batches))
    return plan.given(on_bitsets=_bitsets_are_cheaper(engine, plan, length, batches + weights - 1))


def _bitsets_are_cheaper(engine: Engine, plan: Plan, length: int, batches: int) -> bool:
    [(extensions, candidates)] = engine.table(plan, f"counting_costs_{length}").fetchall()
    return bool(candidates * batches * (1 + plan.context["batch_size"] / BITS_PER_ROW) < extensions)


@contextmanager
def _joins_as_written(engine: Engine) -> Iterator[None]:
    """Every join here streams its left side. DuckDB underestimates that side, and would hold it all in memory."""
    connection = engine.workspace.connection
    connection.execute("set disabled_optimizers = 'join_order, build_side_probe_side'")
    try:
        yield
    finally:
        connection.execute("reset disabled_optimizers")
