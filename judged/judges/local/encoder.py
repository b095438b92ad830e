"""A transformer that reads a pair of texts, on onnxruntime."""

import json
import math
import os
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from judged.judges.local.weights import Array, graph_weights

_WINDOW = 512


@dataclass(frozen=True)
class _Family:
    prefix: str
    pooler: str
    classifier: str
    gelu: bool = False
    first_position: int = 0


_FAMILIES = {
    "deberta-v2": _Family("deberta", "pooler.dense", "classifier", gelu=True),
    "electra": _Family("electra", "classifier.dense", "classifier.out_proj", gelu=True),
    "bert": _Family("bert", "bert.pooler.dense", "classifier"),
    "xlm-roberta": _Family("roberta", "classifier.dense", "classifier.out_proj", first_position=2),
}


class Encoder:
    """Reads one pair at a time on the calling thread, so no result depends on a batch or on the cores."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        family = self._family = _FAMILIES[config["model_type"]]
        self._relative = config.get("relative_attention", False)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        # Special tokens are read as text: a "[SEP]" in an answer must not end the evidence.
        self._encode = partial(tokenizer.encode, padding=None, truncation=None, encode_special_tokens=True)
        path = folder / "model.safetensors"
        with safe_open(path, "numpy") as checkpoint:

            def read(name: str) -> Array:
                return np.asarray(checkpoint.get_tensor(name), np.float32)

            embeddings = f"{family.prefix}.embeddings"
            if not self._relative:
                self._positions = read(f"{embeddings}.position_embeddings.weight")[family.first_position :]
                self._segments = read(f"{embeddings}.token_type_embeddings.weight")
            self._pooler, self._classifier = (
                (read(f"{name}.weight"), read(f"{name}.bias")) for name in (family.pooler, family.classifier)
            )
            layers = config["num_hidden_layers"]
            weights = graph_weights(lambda name: read(f"{family.prefix}.{name}"), layers, self._relative)
        # Most of a model is its vocabulary, which stays on disk until a word is met. It is mapped anew so
        # that the pages read above are let go.
        mapped: Any = safe_open(path, "numpy")
        self._words = mapped.get_slice(f"{embeddings}.word_embeddings.weight")
        self._session = _session(f"{config['model_type']}-{config['hidden_size']}x{layers}.onnx", weights)

    def logits(self, first: str, second: str) -> list[float] | None:
        """None when the pair is longer than the model can read."""
        # Lone surrogates, which JSON can carry, cannot be passed to Rust.
        encoding = self._encode(tuple(text.encode(errors="replace").decode() for text in (first, second)))
        tokens = len(encoding)
        if tokens > _WINDOW:
            return None
        inputs = {
            "embedded": np.concatenate([self._words[id : id + 1] for id in encoding.ids], dtype=np.float32)
        }
        if self._relative:
            buckets = _buckets(np.arange(1 - tokens, tokens + 1))
            inputs |= {"rising": np.clip(256 + buckets, 0, 511), "falling": np.clip(256 - buckets, 0, 511)}
        else:
            inputs["embedded"] += self._positions[:tokens] + self._segments[encoding.type_ids]
        state = self._session.run(None, inputs)[0][0]
        pooled = _dense(state, *self._pooler)
        pooled = np.array([_gelu(x) for x in pooled.tolist()]) if self._family.gelu else np.tanh(pooled)
        return list(_dense(pooled, *self._classifier).tolist())


def _session(graph: str, weights: dict[str, Array]) -> Any:
    # onnxruntime reports to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
    options.add_external_initializers(list(weights), values)
    model = (files("judged.judges.local") / "graphs" / graph).read_bytes()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _buckets(distances: Array) -> Array:
    """DeBERTa tells distances apart exactly up to 128 tokens, and on a logarithmic scale beyond."""
    size = np.maximum(np.abs(distances), 1)
    far = np.sign(distances) * (128 + np.ceil(np.log(size / 128) / np.log(511 / 128) * 127))
    return np.where(size <= 128, distances, far).astype(np.int64)


def _dense(x: Array, matrix: Array, bias: Array) -> Array:
    # Not `@`, which would wake a pool of BLAS threads to spin beside the model's.
    return np.asarray(np.einsum("oi,i->o", matrix, x) + bias)


def _gelu(x: float) -> float:
    return x * (1 + math.erf(x / math.sqrt(2))) / 2
