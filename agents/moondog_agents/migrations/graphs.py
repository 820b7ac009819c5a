"""Translates the graph of a policy of format 2 into ONNX.

Such a graph is a list of steps [name, operation, arguments, keywords]. Each operation has the name and arguments of
torch's own in ATen. An argument "%name" stands for the observations, a tensor, or an earlier step's result.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_INPUT = "observations"
_TRIAL_ROWS = 7  # for working out shapes; a size that may be the number of rows is never written into the graph
_END = 2**63 - 1


class _Value(NamedTuple):
    """The name of a tensor in the new graph. A size is a tensor too, with no axes."""

    name: str


def to_onnx(steps: Sequence[Any], tensors: Mapping[str, NDArray[Any]], size: int) -> tuple[bytes, float]:
    """Returns the graph for observations of this size, and the temperature that it was stored with.

    Its initializers are just the given tensors, under their own names. A checkpoint knows them by that order.
    """
    *steps, (_, _, outputs, _) = steps
    temperature = 1.0
    if outputs[0] == "%logits.cooled":
        *steps, (_, _, (logits, temperature), _) = steps
        outputs = [logits, outputs[1]]
    builder = _Builder(tensors, size)
    known = {name: _Value(name) for name in (_INPUT, *tensors)}

    def read(argument: Any) -> Any:
        if isinstance(argument, list):
            return [read(each) for each in argument]
        return known[argument[1:]] if isinstance(argument, str) and argument.startswith("%") else argument

    for name, operation, arguments, keywords in steps:
        known[name] = _OPERATIONS[operation](builder, *read(arguments), **keywords)
    return builder.finish(*read(outputs)), temperature


class _Builder:
    """Gathers ONNX nodes. Each public method that is not documented is the operation of its name."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]], size: int) -> None:
        self._tensors = {
            name: each.astype(np.float32) if each.dtype.kind == "f" else each for name, each in tensors.items()
        }
        self._size = size
        self._nodes: list[onnx.NodeProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> _Value:
        """Adds a node. An input is a value, a number, an array, or a list of sizes."""
        names = [self._value(each).name for each in inputs]
        output = f"node.{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return _Value(output)

    def finish(self, logits: _Value, values: _Value) -> bytes:
        """Returns the whole model."""
        self._nodes.append(helper.make_node("Identity", [logits.name], ["logits"]))
        self._nodes.append(helper.make_node("Identity", [values.name], ["values"]))
        inputs = [helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, ["n", self._size])]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * len(self.shape(_Value(name))))
            for name in ("logits", "values")
        ]
        model = self._model(inputs, outputs, self._tensors)
        weights = [name for name in self._tensors if name.startswith("weight.")]
        helper.set_model_props(model, {"moondog.weights": json.dumps(weights)})
        return bytes(model.SerializeToString())

    def shape(self, value: _Value) -> list[int]:
        """Returns the sizes of a value's axes, for `_TRIAL_ROWS` rows."""
        return [axis.dim_value for axis in self._type(value).shape.dim]

    def _type(self, value: _Value) -> Any:
        inputs = [helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, [_TRIAL_ROWS, self._size])]
        for name, tensor in self._tensors.items():
            kind = helper.np_dtype_to_tensor_dtype(tensor.dtype)
            inputs.append(helper.make_tensor_value_info(name, kind, tensor.shape))
        try:
            graph = onnx.shape_inference.infer_shapes(self._model(inputs, [], {}), data_prop=True).graph
        except onnx.shape_inference.InferenceError as error:
            raise ValueError(str(error)) from None
        return {each.name: each.type.tensor_type for each in (*graph.input, *graph.value_info)}[value.name]

    def _model(self, inputs: Any, outputs: Any, tensors: Mapping[str, NDArray[Any]]) -> onnx.ModelProto:
        initializers = [numpy_helper.from_array(tensor, name) for name, tensor in tensors.items()]
        graph = helper.make_graph(self._nodes, "policy", inputs, outputs, initializers)
        return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])

    def _value(self, given: Any) -> _Value:
        if isinstance(given, _Value):
            return given
        if isinstance(given, list) and any(isinstance(each, _Value) for each in given):
            return self.node("Concat", *(self.node("Unsqueeze", each, [0]) for each in given), axis=0)
        array = np.asarray(given, np.float32 if isinstance(given, float) else getattr(given, "dtype", np.int64))
        return self.node("Constant", value=numpy_helper.from_array(array))

    def _is_float(self, given: Any) -> bool:
        if isinstance(given, _Value):
            return bool(self._type(given).elem_type == TensorProto.FLOAT)
        return isinstance(given, float)

    def with_one_type(self, operator: str, *inputs: Any, **attributes: Any) -> _Value:
        """Adds a node whose inputs are all floats if any is, as torch would have them. Otherwise they are int64."""
        are_floats = [self._is_float(each) for each in inputs]
        kind = TensorProto.FLOAT if any(are_floats) or operator == "Div" else TensorProto.INT64
        pairs = zip(inputs, are_floats, strict=True)
        operands = [each if is_float else self.node("Cast", each, to=kind) for each, is_float in pairs]
        return self.node(operator, *operands, **attributes)

    def linear(self, x: _Value, weight: _Value, bias: _Value | None = None) -> _Value:
        product = self.node("MatMul", x, self.node("Transpose", weight))
        return product if bias is None else self.node("Add", product, bias)

    def layer_norm(
        self, x: _Value, shape: list[int], weight: Any = None, bias: Any = None, eps: float = 1e-5, *_: bool
    ) -> _Value:
        scale = np.ones(shape, np.float32) if weight is None else weight
        offset = [] if bias is None else [bias]
        return self.node("LayerNormalization", x, scale, *offset, axis=-len(shape), epsilon=float(eps))

    def rms_norm(self, x: _Value, shape: list[int], weight: Any = None, eps: float | None = None) -> _Value:
        square = self.node("ReduceMean", self.node("Mul", x, x), list(range(-len(shape), 0)))
        epsilon = float(np.finfo(np.float32).eps if eps is None else eps)
        normal = self.node("Div", x, self.node("Sqrt", self.node("Add", square, epsilon)))
        return normal if weight is None else self.node("Mul", normal, weight)

    def stack(self, parts: list[_Value], dim: int = 0) -> _Value:
        return self.with_one_type("Concat", *(self.node("Unsqueeze", part, [dim]) for part in parts), axis=dim)

    def slice(self, x: _Value, dim: int = 0, start: Any = None, end: Any = None, step: int = 1) -> _Value:
        return self.node("Slice", x, [0 if start is None else start], [_END if end is None else end], [dim], [step])

    def sym_size(self, x: _Value, dim: int) -> _Value:
        return self.node("Gather", self.node("Shape", x), dim)

    def _sizes(self, x: _Value) -> list[Any]:
        """Those that may hang on the number of rows are read as the graph runs."""
        sizes = enumerate(self.shape(x))
        return [size if size % _TRIAL_ROWS else self.sym_size(x, axis) for axis, size in sizes]

    def flatten(self, x: _Value, start: int = 0, end: int = -1) -> _Value:
        sizes = self._sizes(x)
        return self.node("Reshape", x, [*sizes[:start], -1, *sizes[end % len(sizes) + 1 :]])

    def unflatten(self, x: _Value, dim: int, parts: list[Any]) -> _Value:
        sizes = self._sizes(x)
        return self.node("Reshape", x, [*sizes[:dim], *parts, *sizes[dim % len(sizes) + 1 :]])

    def transpose(self, x: _Value, first: int, second: int) -> _Value:
        order = list(range(len(self.shape(x))))
        order[first], order[second] = order[second], order[first]
        return self.node("Transpose", x, perm=order)

    def permute(self, x: _Value, order: list[int]) -> _Value:
        return self.node("Transpose", x, perm=[axis % len(order) for axis in order])

    def squeeze(self, x: _Value, dim: int | None = None) -> _Value:
        shape = self.shape(x)
        axes = [axis for axis in (range(len(shape)) if dim is None else [dim]) if shape[axis] == 1]
        return self.node("Squeeze", x, axes) if axes else x


def _operator(name: str) -> Callable[..., _Value]:
    return lambda builder, *inputs: builder.with_one_type(name, *inputs)


def _reduction(name: str) -> Callable[..., _Value]:
    return lambda builder, x, dim, keepdim=False: builder.node(name, x, dim, keepdims=int(keepdim))


_OPERATIONS: dict[str, Callable[..., _Value]] = {
    "linear": _Builder.linear,
    "matmul": lambda builder, x, y: builder.node("MatMul", x, y),
    "add": _operator("Add"),
    "sub": _operator("Sub"),
    "mul": _operator("Mul"),
    "div": _operator("Div"),
    "neg": lambda builder, x: builder.node("Neg", x),
    "relu": lambda builder, x: builder.node("Relu", x),
    "leaky_relu": lambda builder, x, slope=0.01: builder.node("LeakyRelu", x, alpha=float(slope)),
    "tanh": lambda builder, x: builder.node("Tanh", x),
    "sigmoid": lambda builder, x: builder.node("Sigmoid", x),
    "silu": lambda builder, x: builder.node("Mul", x, builder.node("Sigmoid", x)),
    "gelu": lambda builder, x, approximate="none": builder.node("Gelu", x, approximate=approximate),
    "softmax": lambda builder, x, dim: builder.node("Softmax", x, axis=dim),
    "layer_norm": _Builder.layer_norm,
    "rms_norm": _Builder.rms_norm,
    "sum": _reduction("ReduceSum"),
    "mean": _reduction("ReduceMean"),
    "amax": _reduction("ReduceMax"),
    "cat": lambda builder, parts, dim=0: builder.with_one_type("Concat", *parts, axis=dim),
    "stack": _Builder.stack,
    "slice": _Builder.slice,
    "select": lambda builder, x, dim, index: builder.node("Gather", x, index, axis=dim),
    "index_select": lambda builder, x, dim, indices: builder.node("Gather", x, indices, axis=dim),
    "reshape": lambda builder, x, shape: builder.node("Reshape", x, shape),
    "flatten": _Builder.flatten,
    "unflatten": _Builder.unflatten,
    "transpose": _Builder.transpose,
    "permute": _Builder.permute,
    "squeeze": _Builder.squeeze,
    "unsqueeze": lambda builder, x, dim: builder.node("Unsqueeze", x, [dim]),
    "expand": lambda builder, x, shape: builder.node("Expand", x, [1 if size == -1 else size for size in shape]),
    "sym_size": _Builder.sym_size,
    "alias": lambda builder, x: x,
}
