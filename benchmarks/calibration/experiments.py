"""Experiments with two arms. The suspect is treated, and block 1 is the control."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.calibration.catalogues import Categories
from benchmarks.calibration.poll import Poll
from benchmarks.calibration.traits import SUSPECT

CONTROL = 1
FIRST_TOPIC = 0
_ARMS = (SUSPECT, CONTROL)
_TOPICS = 4


@dataclass(frozen=True)
class Crossover:
    """Each subject is tried in both arms, as a story is under two headlines. A subject is a voter and its only item."""

    subjects: int = 300
    views: int = 4000
    """The median, of one subject in one arm."""
    unevenness: float = 0.6
    """The deviation of the logarithm of views."""
    baseline: float = -4.2
    subject_deviation: float = 0.6
    gain: float = 0
    """What treatment adds to the log odds."""
    gain_deviation: float = 0.3
    first_topic_gain: float = 0

    def draw(self, random: np.random.Generator) -> Poll:
        subject = np.arange(self.subjects)
        topics = Categories(_TOPICS, self.subjects // _TOPICS).label(random)
        level = random.normal(self.baseline, self.subject_deviation, self.subjects)
        # Split between the arms, so that neither has the higher mean rate unless there is a gain.
        quirk = random.normal(0, self.gain_deviation / 2, self.subjects)
        gain = self.gain + self.first_topic_gain * topics.attributes[:, FIRST_TOPIC]
        arms = []
        for block, log_odds in {SUSPECT: level + quirk + gain, CONTROL: level - quirk}.items():
            exposed = np.ceil(self.views * random.lognormal(0, self.unevenness, self.subjects)).astype(int)
            totals = {"exposed": exposed, "selected": random.binomial(exposed, expit(log_odds))}
            arms.append(pd.DataFrame({"block": block, "voter_id": subject, "item_id": subject, **totals}))
        return Poll(pd.concat(arms), topics.frame())


@dataclass(frozen=True)
class Spenders:
    """Two arms that spend alike. Few people buy, so the rest share one row, with their number in `people`."""

    people_per_arm: int = 21_300
    buying_share: float = 0.0057
    median_price: float = 80
    price_deviation: float = 0.9

    def draw(self, random: np.random.Generator) -> Poll:
        arms = []
        for block in _ARMS:
            buyers = random.binomial(self.people_per_arm, self.buying_share)
            amount = np.append(self.median_price * random.lognormal(0, self.price_deviation, buyers), 0)
            people = np.where(amount > 0, 1, self.people_per_arm - buyers)
            arms.append(pd.DataFrame({"block": block, "item_id": 0, "amount": amount, "people": people}))
        return Poll(pd.concat(arms), Categories(1, 1).label(random).frame())


@dataclass(frozen=True)
class Regulars:
    """Two arms that respond alike. A user has several sessions, and the same habits in all of them."""

    users_per_arm: int = 500
    mean_sessions: float = 5
    baseline: float = -2.2
    user_deviation: float = 1

    def draw(self, random: np.random.Generator) -> Poll:
        block = np.repeat(_ARMS, self.users_per_arm)
        sessions = random.geometric(1 / self.mean_sessions, len(block))
        habit = expit(random.normal(self.baseline, self.user_deviation, len(block)))
        totals = {"exposed": sessions, "selected": random.binomial(sessions, habit)}
        votes = pd.DataFrame({"block": block, "voter_id": np.arange(len(block)), "item_id": 0, **totals})
        return Poll(votes, Categories(1, 1).label(random).frame())
