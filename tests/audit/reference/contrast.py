"""The test of one cell: the block against the rest, after the shift that explains the most."""

from dataclasses import dataclass
from math import inf, log, sqrt

from scipy import optimize
from scipy.special import expit, kl_div

from tests.audit.reference.basics import ROUNDING, clip, divide, is_thin, log_odds, shifted, strength, two_sided
from tests.audit.reference.matching import Comparison


@dataclass(frozen=True)
class Null:
    """The shifts in log odds that need no preference, and how well they are known."""

    readings: tuple
    peers: tuple
    one_vote: float
    activity_ratio: float | None = 1
    shift_variance: float = 0
    item_variance: float = 0
    item_degrees: float = 1


@dataclass(frozen=True)
class Outcome:
    here: Comparison
    null: Null
    own_size: float
    rest_size: float
    sign: int
    expected: float
    z: float
    degrees: float
    item_share: float

    @property
    def p_value(self):
        return two_sided(self.z, self.degrees)

    @property
    def strength(self):
        return strength(self.here.own_rate, self.expected, self.null.one_vote)

    @property
    def is_thin(self):
        return is_thin(self.expected, self.null.one_vote)


def same_odds(here, elsewhere):
    own, rest = elsewhere.only_own + 0.5, elsewhere.only_rest + 0.5
    tilt = here.disagreement * (own - rest) / (own + rest)
    return log((1 + tilt) / (1 - tilt))


def same_proportion(here, elsewhere):
    """The shift that scales the rest's rate of the rarer outcome as it is scaled elsewhere. None if undefined."""
    rates = elsewhere.own_rate, elsewhere.rest_rate, here.rest_rate
    if abs(rates[0] + rates[1] - 1) <= ROUNDING:
        return None
    way = 1 if rates[0] + rates[1] < 1 else -1
    own, rest, base = rates if way == 1 else (1 - rate for rate in rates)
    odds_for, odds_against = own * (1 - base), rest - own * base
    if odds_against <= ROUNDING * rest:
        return way * inf if odds_for else None
    return way * (log(odds_for / odds_against) if odds_for else -inf)


def label_null(here, elsewhere, design, peers):
    odds, proportion = same_odds(here, elsewhere), same_proportion(here, elsewhere)
    hits = elsewhere.own_rate * elsewhere.own_size + elsewhere.rest_rate * elsewhere.rest_size
    pooled = (hits + 0.5) / (elsewhere.own_size + elsewhere.rest_size + 1)
    sampling = design.own_elsewhere / elsewhere.own_size + design.rest_elsewhere / elsewhere.rest_size
    items = elsewhere.scatter
    if here.units > 1:
        items += max(here.scatter, elsewhere.scatter * here.concentration / elsewhere.concentration)
    return Null(
        readings=(odds, odds if proportion is None else proportion),
        peers=peers,
        one_vote=1 / here.weight + 1 / elsewhere.weight,
        activity_ratio=divide(elsewhere.own_rate, elsewhere.rest_rate),
        shift_variance=sampling / (pooled * (1 - pooled)) + items,
        item_variance=items,
        item_degrees=max(1 / here.concentration + 1 / elsewhere.concentration - 2, 1),
    )


def mix_shift(plain, matched, size):
    """The part of the plain gap that goes when items are compared one by one."""

    def gap(comparison):
        return log_odds(comparison.own_rate, size) - log_odds(comparison.rest_rate, size)

    return gap(plain) - gap(matched) if matched else 0


def overall_null(plain, matched, peers):
    return Null(readings=(0, mix_shift(plain, matched, plain.weight)), peers=peers, one_vote=1 / plain.weight)


def likelihood_ratio(here, own_size, rest_size, shift):
    """G, against the best fit whose log odds differ by `shift`."""
    sides = [(here.own_rate, own_size, shift), (here.rest_rate, rest_size, 0)]

    def residual(base):
        return sum(
            size * (rate * expit(-base - offset) - (1 - rate) * expit(base + offset)) for rate, size, offset in sides
        )

    base = optimize.brentq(residual, -80, 80, xtol=1e-13)
    return 2 * sum(
        size * (kl_div(rate, expit(base + offset)) + kl_div(1 - rate, expit(-base - offset)))
        for rate, size, offset in sides
    )


def direction_and_shift(here, null):
    low = clip(min(null.readings) + min(null.peers[0], 0), -20, 20)
    high = clip(max(null.readings) + max(null.peers[1], 0), -20, 20)
    odds_for, odds_against = here.own_rate * (1 - here.rest_rate), here.rest_rate * (1 - here.own_rate)
    if not odds_for and not odds_against:
        return 0, 0
    observed = inf if not odds_against else log(odds_for / odds_against) if odds_for else -inf
    return (1, high) if observed > high + ROUNDING else (-1, low) if observed < low - ROUNDING else (0, 0)


def weigh(here, null, design):
    """None if there is one voter on each side."""
    if not design.degrees:
        return None
    sizes = here.own_size / design.own, here.rest_size / design.rest
    sign, shift = direction_and_shift(here, null)
    deviance = likelihood_ratio(here, *sizes, shift) if sign else 0
    expected = shifted(here.rest_rate, shift) if sign else here.own_rate
    if deviance <= 0:
        return Outcome(here, null, *sizes, sign, expected, z=0, degrees=design.degrees, item_share=0)
    observed = log_odds(here.own_rate, here.own_size) - log_odds(here.rest_rate, here.rest_size)
    gap = max(sign * (observed - shift), 1e-9)
    variance = gap**2 / deviance + null.shift_variance
    share = null.item_variance / variance
    degrees = min(design.degrees, null.item_degrees / share) if share else design.degrees
    return Outcome(here, null, *sizes, sign, expected, gap / sqrt(variance), degrees, share)
