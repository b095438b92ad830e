"""A checkpoint's weights in the form that the graphs of scripts/build_graphs.py take."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_HEADS = 12
_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]]) / np.sqrt(2)] * 5).astype(np.float32)
"""A Hadamard matrix, which spreads one large value evenly over 32."""


def graph_weights(read: Callable[[str], Array], layers: int, relative: bool) -> dict[str, Array]:
    """`read` gives an encoder's tensor by name. `relative` is for DeBERTa, which attends to distances too."""

    def pair(name: str) -> tuple[Array, Array]:
        return read(f"{name}.weight"), read(f"{name}.bias")

    weights = {"rotation": _ROTATION, **_norm("embeddings", *pair("embeddings.LayerNorm"))}
    if relative:
        # In 32 bits, a large product is rounded differently for each number of BLAS threads.
        distances = read("encoder.rel_embeddings.weight").astype(np.float64)
        scale, shift = pair("encoder.LayerNorm")
        distances = distances - distances.mean(axis=1, keepdims=True)
        distances = distances / np.sqrt(distances.var(axis=1, keepdims=True) + 1e-7) * scale + shift
    for layer in range(layers):
        source = f"encoder.layer.{layer}"
        query, key, value = (
            pair(f"{source}.attention.self.{part}{'_proj' * relative}") for part in ("query", "key", "value")
        )
        temperature = (len(query[1]) / _HEADS * (3 if relative else 1)) ** 0.5
        query = query[0] / temperature, query[1] / temperature
        if relative:
            for name, (matrix, bias) in (("queries", query), ("keys", key)):
                table = (distances @ matrix.T + bias).reshape(len(distances), _HEADS, -1)
                weights[f"{layer}.distance_{name}"] = np.ascontiguousarray(table.swapaxes(0, 1), np.float32)
        weights |= _linear(f"{layer}.attend", *map(np.concatenate, zip(query, key, value, strict=True)))
        weights |= _linear(f"{layer}.mix", *pair(f"{source}.attention.output.dense"))
        weights |= _norm(f"{layer}.mixed", *pair(f"{source}.attention.output.LayerNorm"))
        weights |= _linear(f"{layer}.widen", *pair(f"{source}.intermediate.dense"))
        weights |= _linear(f"{layer}.narrow", *pair(f"{source}.output.dense"))
        weights |= _norm(f"{layer}.narrowed", *pair(f"{source}.output.LayerNorm"))
    return weights


def _norm(name: str, scale: Array, bias: Array) -> dict[str, Array]:
    return {f"{name}.weight": scale, f"{name}.bias": bias}


def _linear(name: str, matrix: Array, bias: Array) -> dict[str, Array]:
    rotated = (matrix.reshape(len(matrix), -1, len(_ROTATION)) @ _ROTATION).reshape(matrix.shape)
    scale = np.abs(rotated).max(axis=1) / 127
    rounded = np.rint(rotated / scale[:, None]).astype(np.int8)
    return {f"{name}.weight": np.ascontiguousarray(rounded.T), f"{name}.scale": scale, f"{name}.bias": bias}
