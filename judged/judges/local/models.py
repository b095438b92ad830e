"""The models that the local judge uses: fetched once, loaded once a process, and only when needed."""

import math
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judged.records.errors import JudgedError

if TYPE_CHECKING:
    from judged.judges.local.encoder import Encoder


class Model(NamedTuple):
    name: str
    revision: str


ENTAILMENT = Model("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8")
SECOND_OPINION = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)
RANKING = Model("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
ANSWERING = Model("cross-encoder/qnli-electra-base", "c7dea87c98b2269a935686c31336e97e837cbbeb")
MULTILINGUAL_ENTAILMENT = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)
MULTILINGUAL_RANKING = Model(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825"
)
MODELS = (ENTAILMENT, SECOND_OPINION, RANKING, ANSWERING, MULTILINGUAL_ENTAILMENT, MULTILINGUAL_RANKING)

_loaded: dict[Model, "Encoder"] = {}
_loading = {model: threading.Lock() for model in MODELS}


class ModelMissing(JudgedError):
    """A model could not be downloaded or loaded."""


class Stopped(Exception):
    """The judge was cancelled, so its threads should end."""


@dataclass(frozen=True, slots=True, order=True)
class Reading:
    """Log-odds. A model with no label for contradiction gives the opposite of `yes`."""

    yes: float
    contradiction: float


class Reader:
    """One judge's use of the models, from any thread."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._missing: dict[Model, str] = {}

    def read(self, model: Model, first: str, second: str) -> Reading:
        """Whether the first text entails the second, or whether the second answers the first."""
        self._check_stop()
        logits = (_loaded.get(model) or self._load(model)).logits(first, second)
        if logits is None:
            # Too long for the model. Any half may give the evidence, but both halves of a claim need it.
            if len(first) > len(second):
                return max(self.read(model, half, second) for half in _halves(first))
            pick = max if model in (RANKING, ANSWERING, MULTILINGUAL_RANKING) else min
            return pick(self.read(model, first, half) for half in _halves(second))
        return Reading(_log_odds(logits), _log_odds(logits[::-1]))

    def _load(self, model: Model) -> "Encoder":
        from judged.judges.local.encoder import Encoder

        with _loading[model]:
            self._check_stop()
            if model not in _loaded and model not in self._missing:
                try:
                    _loaded[model] = Encoder(self._fetch(model))
                except Stopped:
                    raise
                except Exception as error:
                    self._missing[model] = (
                        f"the model {model.name} could not be had ({' '.join(str(error).split())[:300]}). "
                        "It is downloaded once from huggingface.co (or HF_ENDPOINT) into HF_HOME: check the "
                        "connection and that folder, then run again with --resume"
                    )
        if model not in _loaded:
            raise ModelMissing(self._missing[model])
        return _loaded[model]

    def _fetch(self, model: Model) -> Path:
        """On a daemon thread, because a download cannot be interrupted and must not hold up Ctrl-C."""
        folder: Future[Path] = Future()

        def fetch() -> None:
            try:
                folder.set_result(download(model))
            except Exception as error:
                folder.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([folder], timeout=0.1).done:
            self._check_stop()
        return folder.result()

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped


def download(model: Model) -> Path:
    from judged.judges.local.hub import fetch_files

    return fetch_files(*model)


def _halves(text: str) -> tuple[str, str]:
    return text[: len(text) * 3 // 5], text[len(text) * 2 // 5 :]


def _log_odds(logits: list[float]) -> float:
    """Of the first label against the others."""
    return logits[0] - math.log(sum(map(math.exp, logits[1:])) or 1)
