"""The few fitted numbers that turn signals into probabilities. training/fit.py writes them."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

Signals = Mapping[str, float]

FILE = Path(__file__).with_name("fitted.json")
FITTED: Mapping[str, Signals] = json.loads(FILE.read_bytes())
"""By adapter, a weight for each signal of a claim, and the risk that it `fails_at`."""


def probability(weights: Signals, signals: Signals) -> float:
    """A logistic regression."""
    total = weights["base"] + sum(weights[name] * value for name, value in signals.items())
    return chance(total)


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
