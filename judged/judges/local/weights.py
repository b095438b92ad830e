"""A checkpoint's weights with the adapter added, as the graph of training/build_graph.py takes them."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WIDTH, LAYERS, HEADS, DISTANCES = 768, 12, 12, 512
LINEARS = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]]) / np.sqrt(2)] * 5).astype(np.float32)
"""A Hadamard matrix, which spreads one large value evenly over 32."""


def distance_rows(distances: range) -> Array:
    """DeBERTa tells distances apart exactly up to 128 tokens, and on a logarithmic scale beyond."""
    exact = np.array(distances)
    size = np.maximum(np.abs(exact), 1)
    far = np.sign(exact) * (128 + np.ceil(np.log(size / 128) / np.log(511 / 128) * 127))
    return np.asarray(np.clip(DISTANCES // 2 + np.where(size <= 128, exact, far), 0, DISTANCES - 1), np.int64)


def graph_weights(read: Callable[[str], Array], adapter: Mapping[str, Array]) -> dict[str, Array]:
    """`read` gives the checkpoint's tensor by name.

    Products are taken in 64 bits, since in 32 they are rounded differently for each number of BLAS threads.
    """

    def pair(name: str) -> tuple[Array, Array]:
        return read(f"{name}.weight"), read(f"{name}.bias")

    def adapted(layer: int, name: str) -> tuple[Array, Array]:
        up, down = (
            adapter[f"{half}.{layer}/{name.replace('.', '/')}"].astype(np.float64) for half in ("up", "down")
        )
        matrix, bias = pair(f"encoder.layer.{layer}.{name}")
        return matrix + (up @ down).astype(np.float32), bias

    weights = {"rotation": ROTATION, **_norm("embeddings", *pair("embeddings.LayerNorm"))}
    distances = read("encoder.rel_embeddings.weight").astype(np.float64)
    scale, shift = pair("encoder.LayerNorm")
    distances = distances - distances.mean(axis=1, keepdims=True)
    distances = distances / np.sqrt(distances.var(axis=1, keepdims=True) + 1e-7) * scale + shift
    temperature = (3 * WIDTH / HEADS) ** 0.5
    for layer in range(LAYERS):
        query, key, value, mix, widen, narrow = (adapted(layer, name) for name in LINEARS)
        query = query[0] / temperature, query[1] / temperature
        for name, (matrix, bias) in (("queries", query), ("keys", key)):
            table = (distances @ matrix.T + bias).reshape(DISTANCES, HEADS, -1)
            weights[f"{layer}.distance_{name}"] = np.ascontiguousarray(table.swapaxes(0, 1), np.float32)
        weights |= _linear(f"{layer}.attend", *map(np.concatenate, zip(query, key, value, strict=True)))
        weights |= _linear(f"{layer}.mix", *mix)
        weights |= _norm(f"{layer}.mixed", *pair(f"encoder.layer.{layer}.attention.output.LayerNorm"))
        weights |= _linear(f"{layer}.widen", *widen)
        weights |= _linear(f"{layer}.narrow", *narrow)
        weights |= _norm(f"{layer}.narrowed", *pair(f"encoder.layer.{layer}.output.LayerNorm"))
    return weights


def _norm(name: str, scale: Array, bias: Array) -> dict[str, Array]:
    return {f"{name}.weight": scale, f"{name}.bias": bias}


def _linear(name: str, matrix: Array, bias: Array) -> dict[str, Array]:
    rotated = (matrix.reshape(len(matrix), -1, len(ROTATION)) @ ROTATION).reshape(matrix.shape)
    scale = np.abs(rotated).max(axis=1) / 127
    rounded = np.rint(rotated / scale[:, None]).astype(np.int8)
    return {f"{name}.weight": np.ascontiguousarray(rounded.T), f"{name}.scale": scale, f"{name}.bias": bias}
