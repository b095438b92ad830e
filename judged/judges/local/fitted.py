"""The few fitted numbers that turn signals into probabilities. training/fit.py writes them."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

Signals = Mapping[str, float]

FILE = Path(__file__).with_name("fitted.json")
FITTED: Mapping[str, Signals] = json.loads(FILE.read_bytes())
"""By adapter, a weight for each signal of a claim."""


def log_odds(weights: Signals, signals: Signals) -> float:
    """A logistic regression."""
    return weights["base"] + sum(weights[name] * value for name, value in signals.items())


def of_any(claims: Sequence[float], softness: float) -> float:
    """From the claims' log-odds, those that any of them is faulty: a soft maximum.

    Faults come together. Taken as independent, many safe claims would add up to a risky answer.
    """
    top = max(claims)
    return top + softness * math.log(sum(math.exp((each - top) / softness) for each in claims))


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
