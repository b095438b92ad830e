"""The two models that the local judge uses: fetched once, loaded once a process, and only when needed."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judged.records.errors import JudgedError
from judged.text.language import is_english

if TYPE_CHECKING:
    from judged.judges.local.checker import Checker


class Model(NamedTuple):
    """A public checkpoint, and the name of the adapter that judged adds to it."""

    name: str
    revision: str
    adapter: str

    @property
    def adapter_file(self) -> Path:
        return Path(__file__).parent / "adapters" / f"{self.adapter}.safetensors"


ENGLISH = Model(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8", "english"
)
MULTILINGUAL = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "multilingual",
)
MODELS = (ENGLISH, MULTILINGUAL)

_loaded: dict[Model, "Checker"] = {}
_loading = {model: threading.Lock() for model in MODELS}


class ModelMissing(JudgedError):
    """A model could not be downloaded or loaded."""


class Stopped(Exception):
    """The judge was cancelled, so its threads should end."""


def model_for(texts: Iterable[str]) -> Model:
    return ENGLISH if all(map(is_english, texts)) else MULTILINGUAL


def download(model: Model) -> Path:
    from judged.judges.local.hub import fetch_files

    return fetch_files(model.name, model.revision)


class Models:
    """One judge's use of the models, from any thread."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._missing: dict[Model, str] = {}

    def __getitem__(self, model: Model) -> "Checker":
        """Asked for before each window, so that a cancelled judge stops within one."""
        self._check_stop()
        return _loaded.get(model) or self._load(model)

    def _load(self, model: Model) -> "Checker":
        from judged.judges.local.checker import Checker

        with _loading[model]:
            self._check_stop()
            if model not in _loaded and model not in self._missing:
                try:
                    _loaded[model] = Checker(self._fetch(model), model.adapter_file)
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
