"""Write the local judge's ONNX graphs: `uv run --with onnx python -m training.build_graph`.

The main one holds DeBERTa's arithmetic and no weights; judged/judges/local/weights.py makes those from the
checkpoint and the adapter. It reads one embedded text and returns some of its tokens' states.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from judged.judges.local.encoder import GRAPH, PROBE
from judged.judges.local.weights import DISTANCES, HEADS, LAYERS, ROTATION, WIDTH

BLOCK = len(ROTATION)
RUNTIME = "com.microsoft"
value = helper.make_tensor_value_info


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = str(len(self.nodes))
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def model(self, inputs: list[onnx.ValueInfoProto], output: str) -> onnx.ModelProto:
        outputs = [value(output, TensorProto.FLOAT, ["rows", "columns"])]
        return helper.make_model(
            helper.make_graph(self.nodes, "judged", inputs, outputs, self.tensors.values()),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
            ir_version=8,
        )

    def constant(self, *values: float) -> str:
        array = np.array(values, np.int64 if isinstance(values[0], int) else np.float32)
        self.tensors[str(values)] = numpy_helper.from_array(array, str(values))
        return str(values)

    def weight(self, name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
        tensor = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value="given-at-load")
        self.tensors[name] = tensor
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(*shape))

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.{part}", WIDTH) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=1e-7)

    def linear(self, x: str, name: str, inputs: int, outputs: int) -> str:
        """In 8 bits. A few huge values would take the whole range, so they are spread out by a rotation
        (which the weights undo) and every token gets a scale of its own."""
        rotated = self.op("MatMul", self.reshape(x, -1, BLOCK), self.weight("rotation", BLOCK, BLOCK))
        rotated = self.reshape(rotated, -1, inputs)
        peak = self.op("Add", self.op("ReduceMax", self.op("Abs", rotated), axes=[-1]), self.constant(1e-6))
        product = self.op(
            "DynamicQuantizeMatMul",
            self.op("Div", rotated, peak),
            self.weight(f"{name}.weight", inputs, outputs, kind=TensorProto.INT8),
            self.weight(f"{name}.scale", outputs),
            domain=RUNTIME,
        )
        return self.op("Add", self.op("Mul", product, peak), self.weight(f"{name}.bias", outputs))

    def dot(self, left: str, right: str) -> str:
        return self.op("FusedMatMul", left, right, transB=1, domain=RUNTIME)

    def split(self, x: str, parts: int) -> list[str]:
        outputs = [f"{len(self.nodes)}.{part}" for part in range(parts)]
        self.nodes.append(helper.make_node("Split", [x], outputs))
        return outputs

    def attention(self, x: str, layer: int) -> str:
        """One head at a time, so that its scores stay in the processor's cache."""
        joined = self.reshape(
            self.linear(x, f"{layer}.attend", WIDTH, 3 * WIDTH), -1, 3 * HEADS, WIDTH // HEADS
        )
        parts = self.split(self.op("Transpose", joined, perm=[1, 0, 2]), 3 * HEADS)
        tables = []
        for name in ("keys", "queries"):
            table = self.weight(f"{layer}.distance_{name}", HEADS, DISTANCES, WIDTH // HEADS)
            tables.append(self.split(self.op("Slice", table, "low", "high", self.constant(1)), HEADS))
        heads = []
        for head, (keys, queries) in enumerate(zip(*tables, strict=True)):
            query, key, content = parts[head::HEADS]
            # DeBERTa also scores each token for its distance from each other one, in both directions.
            forwards = self.op("GatherElements", self.dot(query, keys), "forwards", axis=2)
            backwards = self.op("GatherElements", self.dot(key, queries), "backwards", axis=2)
            scores = self.op("Add", self.dot(query, key), forwards)
            scores = self.op("Add", scores, self.op("Transpose", backwards, perm=[0, 2, 1]))
            heads.append(self.op("MatMul", self.op("Softmax", scores, axis=-1), content))
        return self.reshape(self.op("Concat", *heads, axis=2), -1, WIDTH)


def deberta() -> onnx.ModelProto:
    graph = Graph()
    x = graph.norm("embedded", "embeddings")
    for layer in range(LAYERS):
        attended = graph.attention(x, layer)
        if layer == LAYERS - 1:
            x, attended = (graph.op("Slice", each, "first", "last") for each in (x, attended))
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.mix", WIDTH, WIDTH))
        x = graph.norm(x, f"{layer}.mixed")
        wide = graph.op("Gelu", graph.linear(x, f"{layer}.widen", WIDTH, 4 * WIDTH), domain=RUNTIME)
        x = graph.op("Add", x, graph.linear(wide, f"{layer}.narrow", 4 * WIDTH, WIDTH))
        x = graph.norm(x, f"{layer}.narrowed")
    inputs = [
        value("embedded", TensorProto.FLOAT, ["tokens", WIDTH]),
        *(value(name, TensorProto.INT32, [1, "tokens", "tokens"]) for name in ("forwards", "backwards")),
        *(value(name, TensorProto.INT64, [1]) for name in ("low", "high", "first", "last")),
    ]
    return graph.model(inputs, x)


def probe() -> onnx.ModelProto:
    """The mean of each row, through the largest 8-bit products. It is too low where their sums saturate."""
    graph = Graph()
    graph.tensors["largest"] = numpy_helper.from_array(np.full((64, 16), 127, np.int8), "largest")
    means = graph.op("DynamicQuantizeMatMul", "ones", "largest", graph.constant(1 / 127 / 64), domain=RUNTIME)
    return graph.model([value("ones", TensorProto.FLOAT, [16, 64])], means)


if __name__ == "__main__":
    GRAPH.write_bytes(deberta().SerializeToString())
    PROBE.write_bytes(probe().SerializeToString())
