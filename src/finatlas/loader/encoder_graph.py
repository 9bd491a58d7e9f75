"""A BERT encoder's layers as an ONNX graph with integer weights, which runs without torch's seconds of import."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_MICROSOFT = "com.microsoft"


def encoder_graph(config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> bytes:
    """From `embedded` (texts, tokens, width), the summed embeddings of unpadded texts, to their last states.

    Activations are quantised token by token, so a text's vector does not depend on the batch it is in.
    """
    graph = _Graph(weights, config["layer_norm_eps"])
    state = graph.node("LayerNormalization", "embedded", *graph.norm("embeddings"), epsilon=graph.epsilon)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [graph.dense(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = graph.node("MultiHeadAttention", *parts, domain=_MICROSOFT, num_heads=config["num_attention_heads"])
        state = graph.residual(attended, state, f"{layer}.attention.output")
        wide = graph.node("Gelu", graph.dense(state, f"{layer}.intermediate.dense"), domain=_MICROSOFT)
        state = graph.residual(wide, state, f"{layer}.output")
    shape = ["texts", "tokens", config["hidden_size"]]
    ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("embedded", state)]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", ends[:1], ends[1:], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)],
        ir_version=8,
    ).SerializeToString()


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.step = self.constant(np.array(1 / 127, np.float32))
        self.middle = self.constant(np.array(128, np.uint8))
        self._quantised: dict[str, tuple[str, str]] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [output := f"node{len(self.nodes)}"], **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, name := f"constant{len(self.constants)}"))
        return name

    def norm(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]

    def residual(self, change: str, state: str, name: str) -> str:
        inputs = self.dense(change, f"{name}.dense"), state, *self.norm(name)
        return self.node("SkipLayerNormalization", *inputs, domain=_MICROSOFT, epsilon=self.epsilon)

    def dense(self, source: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"]
        # Seven bits: with eight, the sums overflow on processors that lack VNNI instructions.
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 63
        steps = np.ascontiguousarray(np.rint(weight.T / scales).astype(np.int8))
        peak, activations = self.quantised(source)
        operands = activations, self.constant(steps), self.step, self.constant(scales), self.middle
        product = self.node("MatMulIntegerToFloat", *operands, domain=_MICROSOFT)
        return self.node("Add", self.node("Mul", product, peak), self.constant(self.weights[f"{name}.bias"]))

    def quantised(self, source: str) -> tuple[str, str]:
        """Each token's largest magnitude, and its activations as bytes on that scale."""
        if source not in self._quantised:
            peak = self.node("ReduceMax", self.node("Abs", source), axes=[-1])
            unit = self.node("Div", source, peak)
            self._quantised[source] = peak, self.node("QuantizeLinear", unit, self.step, self.middle)
        return self._quantised[source]
