"""The few fitted numbers that turn signals into probabilities. scripts/fit_local_judge.py writes them."""

import json
import math
from collections.abc import Mapping
from importlib.resources import files

Signals = Mapping[str, float]
Calibration = Mapping[str, Signals]

FITTED: Calibration = json.loads((files("judged.judges.local") / "calibration.json").read_bytes())


def probability(weights: Signals, signals: Signals) -> float:
    """A logistic regression."""
    total = weights["base"] + sum(weights[name] * value for name, value in signals.items())
    return (1 + math.tanh(total / 2)) / 2
