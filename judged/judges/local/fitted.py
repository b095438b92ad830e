"""The few fitted numbers that turn signals into probabilities. training/fit.py writes them."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

Signals = Mapping[str, float]

FILE = Path(__file__).with_name("fitted.json")
FITTED: Mapping[str, Mapping[str, Signals]] = json.loads(FILE.read_bytes())
"""By adapter and metric, a weight for each signal."""


def probability(weights: Signals, signals: Signals) -> float:
    """A logistic regression."""
    total = weights["base"] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return (1 + math.tanh(total / 2)) / 2
