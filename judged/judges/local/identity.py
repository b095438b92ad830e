"""Which local judge this is, and how well it was measured to do. training/ writes the files that say so."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path

from judged.judges.local.fitted import FITTED
from judged.judges.local.models import MODELS
from judged.text.fingerprint import fingerprint

SNAPSHOT, ACCURACY = (Path(__file__).with_name(f"{name}.json") for name in ("snapshot", "accuracy"))


@cache
def version() -> str:
    """A test holds the judge to the scores in the snapshot, so code that moves them changes this too."""
    adapters = [sha256(model.adapter_file.read_bytes()).hexdigest() for model in MODELS]
    return fingerprint(MODELS, adapters, FITTED, json.loads(SNAPSHOT.read_bytes()))[:12]


def accuracy(metric: str) -> str:
    """Every set that it was measured on, from the best to the worst."""
    sets = [each for each in json.loads(ACCURACY.read_bytes())["sets"] if each["metric"] == metric]
    sets.sort(key=lambda each: -each["auroc"][0])
    parts = []
    for labels in dict.fromkeys(sorted((each["labels"] for each in sets), reverse=True)):
        shown = ", ".join(
            f"{each['title']} {each['auroc'][0]:.2f}" for each in sets if each["labels"] == labels
        )
        parts.append(f"against {labels} labels: {shown}")
    return f"Its AUROC (0.5 is chance) {'; '.join(parts)}."
