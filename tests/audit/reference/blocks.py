"""Verdicts over several cells: each block's own, and the one that pools all targets."""

from collections import Counter
from math import sqrt

import numpy as np
from scipy.special import kl_div

from tests.audit.reference.basics import FINDINGS, ROUNDING, Between, clip, is_thin, shifted, strength, tier, two_sided
from tests.audit.reference.verdicts import direction, q_values, signed


def mean(values):
    values = [value for value in values if value is not None]
    return sum(values) / len(values) if values else None


def supported(cells):
    return [cell for cell in cells if cell.row["reason_code"] in ("finding", "small_gap")]


def judge_targets(cells):
    effects = [cell.row["effect"] for cell in cells if cell.outcome]
    if not effects:
        return "inconclusive", None
    sign = 1 if mean(effects) >= mean(1 / effect for effect in effects) - ROUNDING else -1
    best = max((signed(cell.row["effect"], sign) for cell in supported(cells)), default=1)
    size = min(mean(signed(effect, sign) for effect in effects), best)
    if tier(size) == "not_detected" and any(cell.row["verdict"] == "inconclusive" for cell in cells):
        return "inconclusive", None
    return tier(size), direction(size, sign)


def judge_scan(cells, candidates):
    best = max(candidates, key=lambda cell: round(cell.outcome.strength, 7), default=None)
    if best and best.row["verdict"] != "not_detected":
        return best.row["verdict"], best.row["direction"]
    thin = [cell for cell in cells if not cell.outcome or cell.outcome.is_thin]
    return "inconclusive" if len(thin) > len(cells) / 2 else "not_detected", None


def widest_ratio(rows):
    """The furthest from 1, either way, that a limit of these rate ratios reaches. None if that is over 100."""
    limits = [(row.get("rate_ratio_low"), row.get("rate_ratio_high")) for row in rows]
    if not limits or not all(low and high and low.low for low, high in limits):
        return None
    least = max(max(high.low, 1 / low.high) for low, high in limits)
    most = max(max(high.high, 1 / low.low) for low, high in limits)
    return Between(least, most) if least <= 100 else None


def detect(cells, has_targets):
    """One block's row of `detection`."""
    [overall] = [cell for cell in cells if cell.kind == "block"]
    aimed = [cell for cell in cells if cell.is_target]
    scanned = [cell for cell in cells if cell is not overall and cell.untested_because != "no_other_items"]
    candidates = supported(scanned) + ([overall] if overall.row["reason_code"] == "finding" else [])
    evidence = aimed if has_targets else [cell for cell in candidates if cell.row["verdict"] != "not_detected"]
    evidence = sorted(evidence, key=lambda cell: cell.label or "all items") if scanned else []
    if not scanned:
        basis, verdict, way = "overall", overall.row["verdict"], overall.row.get("direction")
    elif has_targets:
        basis, (verdict, way) = "targets", judge_targets(aimed)
    else:
        basis, (verdict, way) = "scan", judge_scan(scanned, candidates)
    squares = [cell.row["chi_squared"] for cell in cells if cell.kind == "cluster"]
    squares = [square for square in squares if square is not None]
    average = mean(cell.row["lift"] for cell in aimed)
    return {
        "block": overall.block,
        "voters": overall.row["voters"],
        "basis": basis,
        "evidence": ", ".join(cell.label or "overall rate" for cell in evidence) or None,
        "average_lift": average,
        "lift_tier": tier(average),
        "verdict": verdict,
        "direction": way if verdict in FINDINGS else None,
        "cluster_chi_squared": sum(squares) if squares else None,
        "ruled_out": widest_ratio([cell.row for cell in scanned if cell.outcome]),
    }


def pool_targets(cells):
    """One slice's row of `target_lift`, from its tested targets, before it is judged."""
    by_block, by_label, values, weights = Counter(), Counter(), [], []
    for cell in cells:
        outcome, here = cell.outcome, cell.outcome.here
        expected = shifted(here.rest_rate, outcome.null.readings[0])
        middle = (outcome.own_size * here.own_rate + outcome.rest_size * expected) / (
            outcome.own_size + outcome.rest_size
        )
        spread = middle * (1 - middle)
        by_block[cell.block] += here.weight * sqrt(spread / outcome.own_size + spread**2 * outcome.null.shift_variance)
        by_label[cell.label] += here.weight * sqrt(spread / outcome.rest_size)
        values.append((here.own_rate, expected, middle, max(outcome.degrees, 1)))
        weights.append(here.weight)
    rate, expected, middle, degrees = (np.average(column, weights=weights) for column in np.array(values).T)
    variance = sum(error**2 for error in [*by_block.values(), *by_label.values()]) / sum(weights) ** 2
    variance *= len(by_block) / max(len(by_block) - 1, 1)
    half_a_vote = 0.5 / sum(weights)
    fitted = clip(expected, min(rate, half_a_vote), max(rate, 1 - half_a_vote))
    divergence = kl_div(rate, fitted) + kl_div(1 - rate, 1 - fitted)
    z = sqrt(abs(2 * divergence * middle * (1 - middle) / variance)) if variance else 0
    size, sign = strength(rate, expected, 1 / sum(weights)), np.sign(rate - expected)
    return {
        "pairs": len(cells),
        "rate": rate,
        "expected_rate": expected,
        "effect": signed(size, sign),
        "direction": direction(size, sign),
        "p_value": two_sided(z, degrees),
        "strength": size,
        "is_thin": is_thin(expected, 1 / sum(weights)),
    }


def judge_pooled(rows, alpha):
    """The rows of all slices are one family."""
    for row, q_value in zip(rows, q_values([row["p_value"] for row in rows]), strict=True):
        size = tier(row["strength"])
        is_settled = q_value <= alpha or (size == "not_detected" and not row["is_thin"])
        row |= {"q_value": q_value, "verdict": size if is_settled else "inconclusive"}
