# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "onnx"]
# ///
"""Write the local judge's ONNX graphs: `uv run scripts/build_graphs.py`.

A graph holds a transformer encoder's arithmetic and no weights; judged/judges/local/weights.py makes those
from the authors' checkpoints. It reads one embedded text and returns the state of its first token.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(__file__).parent.parent / "judged/judges/local/graphs"
HEADS = 12
BLOCK = 32
DISTANCES = 512
RUNTIME = "com.microsoft"


class Graph:
    def __init__(self, width: int, epsilon: float) -> None:
        self.width, self.epsilon = width, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes) -> str:
        output = str(len(self.nodes))
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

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

    def slice(self, x: str, start: int, end: int) -> str:
        return self.op("Slice", x, self.constant(start), self.constant(end))

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.{part}", self.width) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=self.epsilon)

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

    def by_distance(self, x: str, table: str, distances: str) -> str:
        """DeBERTa's score of each token for its distance from each other one: [heads, tokens, tokens].

        Each row has all 2 × tokens distances. Reading the rows one column short shifts each to its own token.
        """
        rows = self.op("Gather", self.weight(table, HEADS, DISTANCES, self.width // HEADS), distances, axis=1)
        tokens, axis = self.op("Shape", "embedded", end=1), self.constant
        flat = self.reshape(self.dot(x, rows), HEADS, -1)
        flat = self.op("Slice", flat, self.op("Sub", tokens, axis(1)), axis(-1), axis(1))
        shifted = self.op("Reshape", flat, self.op("Concat", axis(HEADS), tokens, axis(-1), axis=0))
        return self.op("Slice", shifted, axis(0), tokens, axis(2))

    def attention(self, x: str, layer: int, relative: bool) -> str:
        joined = self.linear(x, f"{layer}.attend", self.width, 3 * self.width)
        heads = self.op("Transpose", self.reshape(joined, -1, 3 * HEADS, self.width // HEADS), perm=[1, 0, 2])
        query, key, value = (self.slice(heads, part * HEADS, (part + 1) * HEADS) for part in range(3))
        scores = self.dot(query, key)
        if relative:
            scores = self.op("Add", scores, self.by_distance(query, f"{layer}.distance_keys", "falling"))
            backwards = self.by_distance(key, f"{layer}.distance_queries", "rising")
            scores = self.op("Add", scores, self.op("Transpose", backwards, perm=[0, 2, 1]))
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), value)
        return self.reshape(self.op("Transpose", mixed, perm=[1, 0, 2]), -1, self.width)


def build(width: int, layers: int, epsilon: float, relative: bool) -> onnx.ModelProto:
    graph = Graph(width, epsilon)
    x = graph.norm("embedded", "embeddings")
    for layer in range(layers):
        attended = graph.attention(x, layer, relative)
        if layer == layers - 1:
            x, attended = graph.slice(x, 0, 1), graph.slice(attended, 0, 1)
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.mix", width, width))
        x = graph.norm(x, f"{layer}.mixed")
        wide = graph.op("Gelu", graph.linear(x, f"{layer}.widen", width, 4 * width), domain=RUNTIME)
        x = graph.op("Add", x, graph.linear(wide, f"{layer}.narrow", 4 * width, width))
        x = graph.norm(x, f"{layer}.narrowed")
    value = helper.make_tensor_value_info
    inputs = [value("embedded", TensorProto.FLOAT, ["tokens", width])]
    if relative:
        inputs += [value(name, TensorProto.INT64, ["distances"]) for name in ("rising", "falling")]
    outputs = [value(x, TensorProto.FLOAT, [1, width])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.tensors.values()),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=8,
    )


if __name__ == "__main__":
    for name, model in {
        "deberta-v2-768x12": build(768, 12, 1e-7, relative=True),
        "electra-768x12": build(768, 12, 1e-12, relative=False),
        "bert-384x6": build(384, 6, 1e-12, relative=False),
        "xlm-roberta-384x12": build(384, 12, 1e-5, relative=False),
    }.items():
        (FOLDER / f"{name}.onnx").write_bytes(model.SerializeToString())
