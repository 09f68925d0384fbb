"""Rewrite the English encoder so that its large products are of 8-bit whole numbers, at twice the speed.

Each token is rounded on a scale of its own. The usual one scale for a whole batch would make a text's vector
depend on its neighbours.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from psyloom.arrays import Vectors

_MICROSOFT = "com.microsoft"  # the domain of ONNX Runtime's own operators
_GELU_FLOOR = 0.17  # it gives nothing below minus this, so no bit is spent on a sign


def quantise(path: Path, examples: list[dict[str, Any]]) -> bytes:
    """`examples` are inputs of the model, which show how large each channel usually is."""
    model = onnx.load(path)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    dense = [node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    sizes = _channel_sizes(model, list(dict.fromkeys(node.input[0] for node in dense)), examples)
    graph, replaced = _Graph(sizes), {node.name for node in dense}
    for node in model.graph.node:
        if node.name in replaced:
            graph.multiply(node.input[0], numpy_helper.to_array(weights.pop(node.input[1])), node.output[0])
        else:
            graph.nodes.append(node)
    constants = [*weights.values(), *graph.constants]
    rewritten = helper.make_graph(graph.nodes, "int8", model.graph.input, model.graph.output, constants)
    opsets = [*model.opset_import, helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(rewritten, opset_imports=opsets, ir_version=model.ir_version).SerializeToString()


def largest_product(size: int) -> bytes:
    """A model that multiplies its input `x` by a square of the largest weights."""
    weights = numpy_helper.from_array(np.full((size, size), 127, np.int8), "w")
    x = helper.make_tensor_value_info("x", onnx.TensorProto.UINT8, [None, size])
    y = helper.make_tensor_value_info("y", onnx.TensorProto.INT32, [None, size])
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])], "probe", [x], [y], [weights]
    )
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=7
    ).SerializeToString()


def _channel_sizes(model: Any, names: list[str], examples: list[dict[str, Any]]) -> dict[str, Vectors]:
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = onnxruntime.InferenceSession(probe.SerializeToString(), providers=["CPUExecutionProvider"])
    by_name = zip(*(session.run(names, example) for example in examples), strict=True)
    return {
        name: np.abs(np.hstack(states)).max(axis=(0, 1)) for name, states in zip(names, by_name, strict=True)
    }


class _Graph:
    def __init__(self, sizes: Mapping[str, Vectors]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._sizes = sizes
        self._rounded: dict[str, tuple[str, str]] = {}

    def multiply(self, source: str, weights: Vectors, target: str) -> None:
        is_lifted = "act_fn" in source
        # A few channels are many times the rest, and would leave those no digits. So the weights take over a
        # part of their size (Xiao et al., 2023), in steps that another machine's rounding will not move.
        sizes = self._sizes[source]
        shift = (
            np.ones_like(sizes)
            if is_lifted
            else 2 ** (np.round(2 * np.log2(sizes + 0.02 * sizes.mean())) / 4)
        )
        zero = np.uint8(0 if is_lifted else 128)
        if source not in self._rounded:
            self._rounded[source] = self._round(source, shift, zero)
        rounded, token_scales = self._rounded[source]
        weights = weights * shift[:, None]
        scales = np.abs(weights).max(axis=0) / 127
        whole = np.rint(weights / scales).astype(np.int8)
        product = self._add(
            "MatMulIntegerToFloat", rounded, whole, np.float32(1), scales, zero, domain=_MICROSOFT
        )
        product = self._add("Mul", product, token_scales)
        if is_lifted:
            self._add("Sub", product, _GELU_FLOOR * whole.sum(axis=0, dtype=np.float32) * scales)
        self.nodes[-1].output[0] = target

    def _round(self, source: str, shift: Vectors, zero: np.uint8) -> tuple[str, str]:
        """The rounded tokens, and the scale of each."""
        if zero:
            values = self._add("Mul", source, 1 / shift)
            sizes = self._add("Abs", values)
        else:
            values = sizes = self._add("Add", source, np.float32(_GELU_FLOOR))
        scales = self._add("Div", self._add("ReduceMax", sizes, axes=[-1]), np.float32(255 - zero))
        return self._add("QuantizeLinear", self._add("Div", values, scales), np.float32(1), zero), scales

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self.nodes.append(helper.make_node(operator, names, [name := f"n{len(self.nodes)}"], **attributes))
        return name

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), name := f"c{len(self.constants)}"))
        return name
