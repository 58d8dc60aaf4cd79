"""The audit's statistics, cell by cell from the raw votes. It shares no code with the SQL."""

from dataclasses import dataclass
from math import exp, inf, isfinite, prod, sqrt

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

TIERS = ["not_detected", "inconclusive", "partially_detected", "detected"]
QUANTILE_ERROR = 0.001
ROUNDING = 1e-9


@dataclass(frozen=True)
class Between:
    """Where a limit may lie, given the error allowed in its t quantile."""

    low: float
    high: float


@dataclass(frozen=True)
class Votes:
    voter: np.ndarray
    block: np.ndarray
    item: np.ndarray
    stratum: np.ndarray
    selected: np.ndarray

    def __getitem__(self, keep):
        return Votes(*(column[keep] for column in vars(self).values()))

    def __len__(self):
        return len(self.selected)

    @property
    def hits(self):
        return int(self.selected.sum())

    @property
    def rate(self):
        return divide(self.hits, len(self))

    @property
    def voters(self):
        return len(set(self.voter))

    def blocks(self):
        return [self[self.block == block] for block in set(self.block)]

    def per_voter(self):
        """Each voter's selections and exposures."""
        _, index = np.unique(self.voter, return_inverse=True)
        return np.bincount(index, self.selected), np.bincount(index)


@dataclass(frozen=True)
class Side:
    rate: float
    size: float
    design_effect: float

    @property
    def effective(self):
        return self.size / self.design_effect

    @property
    def row(self):
        return [self.rate * self.size, (1 - self.rate) * self.size]


def divide(top, bottom):
    return top / bottom if top is not None and bottom else None


def clip(ratio):
    return min(max(ratio, 0.01), 100)


def tier(size):
    return None if size is None else TIERS[sum(size >= floor - ROUNDING for floor in (1.1, 1.3, 2))]


def at_most_inconclusive(verdict):
    return min(verdict, "inconclusive", key=TIERS.index)


def correlation(votes):
    """A side's correlation within voters, and its degrees of freedom."""
    u = w = f = 0
    for block in votes.blocks():
        if block.voters > 1:
            s, n = block.per_voter()
            p, k = block.rate, n.sum() ** 2 / (n @ n)
            u += ((s - p * n) ** 2).sum() * k / (k - 1) - p * (1 - p) * n.sum()
            w += p * (1 - p) * (n @ n - n.sum())
            f += k - 1
    return (min(max(u / w, 0), 1) if w else 0), f


def design_effect(votes, rho):
    _, n = votes.per_voter()
    k = n.sum() ** 2 / (n @ n)
    return 1 + max(rho, (1 - k / len(n)) / k) * (n @ n / n.sum() - 1)


def design_effects(own, rest):
    """Both sides' design effects, and the degrees of freedom."""
    (own_rho, own_f), (rest_rho, rest_f) = correlation(own), correlation(rest)
    own_rho = max(own_rho, rest_rho)
    rest_rho = own_rho if rest_f < own_f - ROUNDING else rest_rho
    return design_effect(own, own_rho), design_effect(rest, rest_rho) if rest else 1, max(own_f + rest_f, 1)


def wilson(side, t):
    # A quantile of t on n trials is a quantile of 1 on n / t^2, which keeps a large t from underflowing.
    size = side.effective / t**2
    low, high = proportion_confint(side.rate * size, size, 2 * special.ndtr(-1), "wilson")
    return (low if side.rate > 0 else 0), (high if side.rate < 1 else 1)


def root(falling):
    return exp(optimize.brentq(lambda x: falling(exp(x)), -60, 60, xtol=1e-13))


def mover(own, rest, t):
    """The ratios R at which a MOVER limit of `rate - R * rest_rate` touches zero."""
    p1, p0, (l1, u1), (l0, u0) = own.rate, rest.rate, wilson(own, t), wilson(rest, t)
    low = root(lambda r: p1 - r * p0 - np.hypot(p1 - l1, r * (u0 - p0))) if p1 else 0
    high = root(lambda r: p1 - r * p0 + np.hypot(u1 - p1, r * (p0 - l0))) if p0 else inf
    return low, high


def limits(name, interval, level, degrees):
    t = special.stdtrit(degrees, (1 + level) / 2)
    ends = zip(interval(t * (1 - QUANTILE_ERROR)), interval(t * (1 + QUANTILE_ERROR)), strict=True)
    return {
        f"{name}_{end}": Between(*sorted(pair)) if isfinite(max(pair)) else None
        for end, pair in zip(("low", "high"), ends, strict=True)
    }


def against_everyone(own, others, level):
    """The counts, the lift and their intervals, which neither `reference` nor `strata` changes."""
    exposed, selected = len(own) + len(others), own.hits + others.hits
    expected, share = len(own) * selected / exposed, len(own) / exposed
    lift = divide(own.rate, selected / exposed)
    own_design, other_design, degrees = design_effects(own, others)
    sides = Side(own.rate, len(own), own_design), Side(others.rate, len(others), other_design)
    low, high = proportion_confint(own.hits, len(own), 1 - level, "wilson")
    cell = {
        "voters": own.voters,
        "exposed": len(own),
        "selected": own.hits,
        "global_exposed": exposed,
        "global_selected": selected,
        "rate": own.rate,
        "global_rate": selected / exposed,
        "wilson_low": low,
        "wilson_high": high,
        "lift": lift,
        "max_lift": exposed / (len(own) + others.hits),
        "lift_tier": tier(lift),
        "expected": expected,
        "chi_squared": divide((own.hits - expected) ** 2, expected),
        **limits("rate", lambda t: wilson(sides[0], t), level, degrees),
    }

    def lifts(t):
        return [r / (share * r + 1 - share) if r < inf else 1 / share for r in mover(*sides, t)]

    return cell | (limits("lift", lifts, level, degrees) if others and selected else {})


@dataclass(frozen=True)
class Stratum:
    """Both sides' votes on a label in one stratum, and all of their votes there."""

    own: Votes
    rest: Votes
    all_own: Votes
    all_rest: Votes

    @property
    def weight(self):
        return len(self.own) * len(self.rest) / (len(self.own) + len(self.rest))

    @property
    def table(self):
        return [[side.hits, len(side) - side.hits] for side in (self.own, self.rest)]

    def expected_rate(self, votes, unseen):
        size = max(self.all_own.item.max(), self.all_rest.item.max()) + 1
        shown = np.bincount(self.all_rest.item, minlength=size)
        chosen = np.bincount(self.all_rest.item, self.all_rest.selected, size)
        return np.where(shown, chosen / np.maximum(shown, 1), unseen)[votes.item].mean()

    def elsewhere(self):
        """The block's observed and expected rates on the items without the label."""
        votes = self.all_own[~np.isin(self.all_own.item, self.own.item)]
        return (votes.rate, self.expected_rate(votes, self.all_rest.rate)) if votes else (0, 0)

    def peer_rate(self, rest):
        """The median rate here, with each block weighing its exposures over all strata of `rest`."""
        peers = self.rest.blocks()
        rates, sizes = [peer.rate for peer in peers], [(rest.block == peer.block[0]).sum() for peer in peers]
        return np.quantile(rates, 0.5, weights=sizes, method="inverted_cdf")


def pool(strata, value):
    return np.average([value(s) for s in strata], weights=[s.weight for s in strata], axis=0)


def pooled_side(strata, name, design):
    weights, sizes = np.array([(s.weight, len(getattr(s, name))) for s in strata]).T
    rate = pool(strata, lambda s: getattr(s, name).rate)
    return Side(rate, weights.sum() ** 2 / (weights**2 / sizes).sum(), design)


def odds_ratio(strata, own, rest, level, degrees):
    table = np.array([own.row, rest.row])
    if not table.sum(axis=0).all():
        return {}
    table = table if table.all() else table + 0.5
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = StratifiedTable([s.table for s in strata]).oddsratio_pooled
    ratio = ratio if 0 < ratio < inf else Table2x2(table).oddsratio
    error = Table2x2(table / [[own.design_effect], [rest.design_effect]]).log_oddsratio_se
    woolf = limits("odds_ratio", lambda t: ratio * np.exp([-t * error, t * error]), level, degrees)
    return {"odds_ratio": ratio, **woolf}


def explanations(strata, rest, rest_rate):
    ratios = {
        "activity_ratio": divide(*pool(strata, Stratum.elsewhere)),
        "mix_ratio": divide(pool(strata, lambda s: s.expected_rate(s.own, s.rest.rate)), rest_rate),
        "peer_ratio": divide(pool(strata, lambda s: s.peer_rate(rest)), rest_rate),
    }
    return {name: 1 if ratio is None else clip(ratio) for name, ratio in ratios.items()}


def g_test(own, rest, ratio, degrees):
    def deviance(rest_rate):
        return 2 * sum(
            side.effective * (special.rel_entr(side.rate, p) + special.rel_entr(1 - side.rate, 1 - p))
            for side, p in ((own, min(ratio * rest_rate, 1)), (rest, rest_rate))
        )

    top = min(1, 1 / ratio)
    best = optimize.minimize_scalar(deviance, bounds=(0, top), method="bounded", options={"xatol": 1e-14})
    return 2 * stats.t.sf(sqrt(max(min(best.fun, deviance(top)), 0)), degrees)


def against_the_rest(all_own, all_rest, items, level):
    own, rest = (votes[np.isin(votes.item, items)] for votes in (all_own, all_rest))
    cell = {"rest_exposed": len(rest), "rest_selected": rest.hits, "rest_rate": rest.rate}
    strata = [
        Stratum(*(votes[votes.stratum == stratum] for votes in (own, rest, all_own, all_rest)))
        for stratum in set(own.stratum) & set(rest.stratum)
    ]
    if not strata:
        return cell | {"activity_ratio": 1, "mix_ratio": 1, "peer_ratio": 1}
    own_design, rest_design, degrees = design_effects(own, rest)
    one, other = pooled_side(strata, "own", own_design), pooled_side(strata, "rest", rest_design)
    ratios = explanations(strata, rest, other.rate)
    cell |= ratios | odds_ratio(strata, one, other, level, degrees)
    compared = [sum(len(getattr(s, name)) for s in strata) for name in ("own", "rest")]
    cell["too_few_voters"] = min(own.voters * compared[0] / len(own), rest.voters * compared[1] / len(rest)) < 1.5
    if not one.rate and not other.rate:
        return cell | {"effect": 1, "p_value": 1, "unselected": True}
    ratio = one.rate / other.rate if other.rate else inf
    further = max if ratio > 1 + ROUNDING else min
    explained = prod(further(value, 1) for value in ratios.values())
    effect = clip(further(ratio / explained, 1))
    effect = 1 if abs(effect - 1) < ROUNDING else effect
    return cell | {
        "rate_ratio": divide(one.rate, other.rate),
        **limits("rate_ratio", lambda t: mover(one, other, t), level, degrees),
        "effect": effect,
        "selectors": np.count_nonzero((own if ratio > 1 else rest).per_voter()[0]),
        "direction": None if effect == 1 else "favours" if effect > 1 else "avoids",
        "p_value": 1 if effect == 1 or cell["too_few_voters"] else g_test(one, other, explained, degrees),
        "selects_little_else": 2 * ratios["activity_ratio"] - ROUNDING <= ratio <= 1 + ROUNDING,
    }


def judge(cells, alpha):
    """Adds q-values and verdicts to the cells of one table."""
    tested = [cell for cell in cells if "p_value" in cell]
    if tested:
        q_values = multipletests([cell["p_value"] for cell in tested], method="fdr_bh")[1]
        for cell, q_value in zip(tested, q_values, strict=True):
            cell |= {"q_value": q_value, "significant": q_value <= alpha and cell.get("selectors", 0) > 1}
    for cell in cells:
        if lacks_data(cell) or cell["selects_little_else"]:
            cell["verdict"] = "inconclusive"
        else:
            size = tier(max(cell["effect"], 1 / cell["effect"]))
            cell["verdict"] = size if cell["significant"] else at_most_inconclusive(size)


def mean(values):
    values = [value for value in values if value is not None]
    return sum(values) / len(values) if values else None


def favoured(cells):
    return [cell for cell in cells if cell.get("direction") == "favours" and cell["significant"]]


def lacks_data(cell):
    return "effect" not in cell or cell["too_few_voters"] or cell.get("unselected")


def target_verdict(cells):
    size = tier(mean(cell.get("effect") for cell in cells if not lacks_data(cell)))
    if size is None or (size == "not_detected" and any(cell.get("selects_little_else") for cell in cells)):
        return "inconclusive"
    supported = max(["inconclusive", *(cell["verdict"] for cell in favoured(cells))], key=TIERS.index)
    return min(size, supported, key=TIERS.index)


def scan_verdict(cells, overall):
    verdicts = [cell["verdict"] for cell in favoured(cells)]
    blind = cells and not any("effect" in cell for cell in cells)
    doubtful = blind or any(cell.get("selects_little_else") for cell in cells)
    return max([*verdicts, "inconclusive" if doubtful else "not_detected"], key=TIERS.index)


def detect(overall, attributes, clusters, targets):
    squares = [cell["chi_squared"] for cell in clusters if cell["chi_squared"] is not None]
    aimed = [cell for cell in attributes if cell["label"] in targets]
    average = mean(cell["lift"] for cell in aimed)
    verdict = target_verdict(aimed) if targets else scan_verdict(attributes + clusters, overall)
    return {
        "block": overall["block"],
        "voters": overall["voters"],
        "basis": "targets" if targets else "scan",
        "average_lift": average,
        "lift_tier": tier(average),
        "verdict": "inconclusive" if lacks_data(overall) else verdict,
        "cluster_chi_squared": sum(squares) if squares else None,
    }


def audit(
    frame,
    items,
    *,
    reference=None,
    strata=None,
    independent_rows=False,
    targets=None,
    confidence_level=0.95,
    alpha=0.05,
):
    """Each result table as a list of rows. A column that a row leaves out is NULL."""
    votes = Votes(
        voter=np.arange(len(frame)) if independent_rows else pd.factorize(frame["voter_id"])[0],
        block=frame["block"].fillna("").to_numpy(str),
        item=frame["item_id"].to_numpy(),
        stratum=pd.factorize(frame[strata])[0] if strata else np.zeros(len(frame)),
        selected=frame["selected"].to_numpy(int),
    )
    blocks = sorted(set(votes.block.tolist()) - {""})
    labels = {kind: items.groupby(kind)["item_id"].unique().to_dict() for kind in ("attribute", "cluster")}
    tables = {}
    for kind, members in (labels | {"block": {None: np.unique(votes.item)}}).items():
        cells = tables[f"{kind}_lift"] = []
        for block in blocks:
            own, others = votes[votes.block == block], votes[votes.block != block]
            rest = others[others.block == reference] if reference else others
            for label, labelled in members.items():
                seen, seen_by_others = (side[np.isin(side.item, labelled)] for side in (own, others))
                if seen:
                    cell = against_everyone(seen, seen_by_others, confidence_level)
                    cell |= against_the_rest(own, rest, labelled, confidence_level)
                    cells.append({"kind": kind, "block": block, "label": label, **cell})
        judge(cells, alpha)

    def of(block, table):
        return [cell for cell in tables[table] if cell["block"] == block]

    tables["detection"] = [
        detect(*of(b, "block_lift"), of(b, "attribute_lift"), of(b, "cluster_lift"), (targets or {}).get(b, []))
        for b in blocks
    ]
    return tables
