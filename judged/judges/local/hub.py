"""Fetching a model's files from the hub."""

import sys
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.utils.tqdm import tqdm

_FILES = ("tokenizer.json", "model.safetensors")
_LINE = "{desc} |{bar:20}| {n_fmt}B of {total_fmt}B"


def fetch_files(name: str, revision: str) -> Path:
    """The model's folder. No connection is opened when its files are there already."""

    class Bar(tqdm):
        """In whole lines, which a log keeps and which do not fight with the run's own bars."""

        def __init__(self, **options: Any) -> None:
            small = (options.get("total") or 0) < 50e6
            shown = {"desc": f"Downloading {name}", "disable": small, "mininterval": 5}
            super().__init__(**options | shown | {"leave": False, "bar_format": _LINE})  # type: ignore[no-untyped-call]

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if msg is None:
                print(self, file=sys.stderr, flush=True)

    constants.HF_HUB_DISABLE_TELEMETRY = True
    for file in _FILES:
        path = hub.try_to_load_from_cache(name, file, revision=revision)
        if not isinstance(path, str):
            # This fails at once without a network, where the download would retry for half a minute.
            hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision), token=False)
            path = hub.hf_hub_download(name, file, revision=revision, token=False, tqdm_class=Bar)
    return Path(str(path)).parent
