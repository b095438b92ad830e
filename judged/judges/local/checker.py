"""A checkpoint with its adapter: windows of tokens in, log-odds out."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from judged.judges.local.encoder import Encoder
from judged.judges.local.tokens import encoder
from judged.judges.local.weights import Array
from judged.judges.local.windows import Reading, Window


class Checker:
    def __init__(self, folder: Path, adapter: Path) -> None:
        self._adapter = {name: weight.astype(np.float32) for name, weight in load_file(adapter).items()}
        self._encoder = Encoder(folder, self._adapter)
        self.encode = encoder(folder)

    def claims(self, window: Window) -> dict[int, Reading]:
        """By the claim's number."""
        first = min(place.start for place in window.claims.values())
        states = self._encoder.states(window.ids, window.unseen, slice(first, len(window.ids)))
        readings = {}
        for number, place in window.claims.items():
            own = states[place.start - first : place.stop - first]
            supported, unsupported, contradicted, no_claim = self._head(
                "verdict", np.concatenate([own.mean(0), own.max(0)])
            )
            tokens = self._dense("faulty_token", own[:-1])[:, 0].tolist()
            readings[number] = Reading(
                supported, unsupported, contradicted, no_claim, tokens, window.evidence
            )
        return readings

    def relevancy(self, ids: Sequence[int]) -> tuple[float, float]:
        """That the answer is relevant, and that it declines."""
        relevant, declines = self._head("relevancy", self._encoder.states(ids, (), slice(0, 1))[0])
        return relevant, declines

    def _head(self, name: str, x: Array) -> list[float]:
        hidden = [
            each * (1 + math.erf(each / math.sqrt(2))) / 2 for each in self._dense(f"{name}.0", x).tolist()
        ]
        return list(self._dense(f"{name}.2", np.array(hidden, np.float32)).tolist())

    def _dense(self, name: str, x: Array) -> Array:
        # Not `@`, which would wake a pool of BLAS threads to spin beside the model's.
        return np.asarray(
            np.einsum("oi,...i->...o", self._adapter[f"{name}.weight"], x) + self._adapter[f"{name}.bias"]
        )
