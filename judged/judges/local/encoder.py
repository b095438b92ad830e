"""The transformer, in 8 bits on onnxruntime."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors import safe_open

from judged.judges.local.weights import Array, distance_rows, graph_weights

GRAPH, PROBE = (Path(__file__).with_name(f"{name}.onnx") for name in ("deberta", "saturation"))


class Encoder:
    """Reads one text at a time on the calling thread, so no result depends on a batch or on the cores."""

    def __init__(self, folder: Path, adapter: Mapping[str, Array]) -> None:
        path = folder / "model.safetensors"
        with safe_open(path, "numpy") as checkpoint:
            weights = graph_weights(
                lambda name: np.asarray(checkpoint.get_tensor(f"deberta.{name}"), np.float32), adapter
            )
        # Most of a model is its vocabulary, which stays on disk until a word is met. It is mapped anew so
        # that the pages read above are let go.
        mapped: Any = safe_open(path, "numpy")
        self._words = mapped.get_slice("deberta.embeddings.word_embeddings.weight")
        self._unseen = adapter["unseen"]
        self._session = _session(weights)

    def states(self, ids: Sequence[int], unseen: Sequence[bool], kept: slice) -> Array:
        """The last layer's state of the tokens in `kept`."""
        embedded = np.concatenate([self._words[id : id + 1] for id in ids], dtype=np.float32)
        embedded[np.flatnonzero(unseen)] += self._unseen
        rows = distance_rows(range(1 - len(ids), len(ids)))
        low, high = rows[0], rows[-1] + 1
        # Row i and column j have the table's row for the distance j - i.
        backwards = sliding_window_view((rows - low).astype(np.int32), len(ids))[None, ::-1]
        bounds = {"low": low, "high": high, "first": kept.start, "last": kept.stop}
        inputs = {name: np.array([bound], np.int64) for name, bound in bounds.items()}
        inputs |= {
            "embedded": embedded,
            "forwards": backwards.swapaxes(1, 2).copy(),
            "backwards": backwards.copy(),
        }
        return np.asarray(self._session.run(None, inputs)[0])


def _session(weights: dict[str, Array]) -> Any:
    # onnxruntime reports to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    start = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
    # On x86 without VNNI, sums of 8-bit products saturate and the scores drift. The cure gives the same sums
    # as VNNI does but doubles their time on any x86, so it is taken only where a small product goes wrong.
    means = start(PROBE.read_bytes()).run(None, {"ones": np.ones((16, 64), np.float32)})[0]
    if not np.allclose(means, 1):
        options.add_session_config_entry("session.x64quantprecision", "1")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
    options.add_external_initializers(list(weights), values)
    return start(GRAPH.read_bytes())
