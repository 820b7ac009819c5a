"""ONNX graphs: reading one safely, running it, and the few edits that Moondog makes."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError, Message
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from moondog import checks

# ONNX Runtime reports its use to Microsoft unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

OPSET = 20
IR_VERSION = 10
INPUT = "observations"
OUTPUTS = ("logits", "values")
WEIGHTS = "moondog.weights"  # a property of a graph, which lists the initializers that are trained

_STANDARD_DOMAINS = {"", "ai.onnx", "ai.onnx.ml"}
_FATAL_ERRORS_ONLY = 4  # the runtime would also print each error that it raises


def parse(graph: bytes) -> onnx.ModelProto:
    """Raises ValueError for anything that would read another file, or run more than ONNX's standard operators."""
    try:
        model: onnx.ModelProto = onnx.ModelProto.FromString(graph)
    except DecodeError:
        raise ValueError("it is damaged, or is not an ONNX model") from None
    if not model.graph.node:
        raise ValueError("it is empty, or is not an ONNX model")
    own_functions = {(function.domain, function.name) for function in model.functions}
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and part.data_location == onnx.TensorProto.EXTERNAL:
            advice = "export it with external_data=False, or join the files with onnx.save(onnx.load(path), path)"
            raise ValueError(f"it keeps its weights in another file; {advice}")
        if isinstance(part, onnx.NodeProto):
            is_standard = part.domain in _STANDARD_DOMAINS
            if not is_standard and (part.domain, part.op_type) not in own_functions:
                operator = checks.show(f"{part.domain}.{part.op_type}")
                raise ValueError(f"it uses {operator}, which is not one of ONNX's standard operators")
    return model


def _parts(message: Message) -> Iterator[Message]:
    """The message and all that it holds, at any depth. A tensor may lie in a branch, a loop or a function."""
    yield message
    if isinstance(message, onnx.TensorProto | onnx.ValueInfoProto):
        return
    for field, value in message.ListFields():
        if field.message_type is not None:
            for inner in [value] if isinstance(value, Message) else value:
                yield from _parts(inner)


def without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    """Clears what an exporter notes beside a graph, in place. That has lines of the user's source, with their paths."""
    for part in _parts(model):
        for name in {"doc_string", "metadata_props"} & set(part.DESCRIPTOR.fields_by_name):
            part.ClearField(name)
    return model


class Session:
    """Runs a graph on one thread. More gain little here, and on a busy machine they stall each other.

    Raises:
        ValueError: The graph is unsafe or invalid, or does not take one float32 input and give two outputs.
    """

    def __init__(self, graph: bytes) -> None:
        parse(graph)
        self._graph = graph
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _FATAL_ERRORS_ONLY
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=0)
        except Exception as error:  # the runtime's errors have no class in common
            raise ValueError(f"ONNX Runtime refuses it: {error}") from None
        inputs = self._session.get_inputs()
        if [each.type for each in inputs] != ["tensor(float)"]:
            found = [each.type for each in inputs]
            raise ValueError(f"it must have one input, the observations in float32, but has {found}")
        self._output_names = [each.name for each in self._session.get_outputs()]
        if len(self._output_names) != len(OUTPUTS):
            raise ValueError(f"it must have two outputs, the logits and the values, but has {len(self._output_names)}")
        self._input_name = inputs[0].name
        self.input_shape = inputs[0].shape

    def __call__(self, observations: NDArray[np.float32]) -> list[Any]:
        outputs: list[Any] = self._session.run(self._output_names, {self._input_name: observations})
        return outputs

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self._graph,)

    def __deepcopy__(self, memo: object) -> "Session":
        return self


def properties(model: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in model.metadata_props}


def set_properties(model: onnx.ModelProto, changes: Mapping[str, str]) -> None:
    helper.set_model_props(model, properties(model) | dict(changes))


def weight_names(model: onnx.ModelProto) -> list[str]:
    """The initializers that training changes. Unless the graph lists them, they are those with several floats."""
    listed = properties(model).get(WEIGHTS)
    if listed is not None:
        return list(json.loads(listed))
    floats = (onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16, onnx.TensorProto.DOUBLE)
    return [each.name for each in model.graph.initializer if each.data_type in floats and np.prod(each.dims) > 1]


def set_initializers(model: onnx.ModelProto, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Overwrites those that `arrays` names. Each keeps its type."""
    for initializer in model.graph.initializer:
        if initializer.name in arrays:
            array = arrays[initializer.name].astype(helper.tensor_dtype_to_np_dtype(initializer.data_type))
            initializer.CopyFrom(numpy_helper.from_array(array, initializer.name))


def divide_logits(model: onnx.ModelProto, divisor: float) -> None:
    logits = model.graph.output[0]
    constant = helper.make_tensor("divisor", logits.type.tensor_type.elem_type, [], [divisor])
    divisor_name = f"{logits.name}.divisor"
    divided_name = f"{logits.name}.divided"
    model.graph.node.append(helper.make_node("Constant", [], [divisor_name], value=constant))
    model.graph.node.append(helper.make_node("Div", [logits.name, divisor_name], [divided_name]))
    logits.name = divided_name


def spread_values(model: onnx.ModelProto, columns: int, name: str, factors: NDArray[np.float32]) -> None:
    """Replaces values that have so many columns by the first of them times `factors`, a new weight of this name."""
    values = model.graph.output[1]
    nodes = [
        helper.make_node("Constant", [], [f"{name}.shape"], value_ints=[-1, columns]),
        helper.make_node("Constant", [], [f"{name}.column"], value_ints=[0]),
        helper.make_node("Cast", [values.name], [f"{name}.floats"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Reshape", [f"{name}.floats", f"{name}.shape"], [f"{name}.rows"]),
        helper.make_node("Gather", [f"{name}.rows", f"{name}.column"], [f"{name}.own"], axis=1),
        helper.make_node("Mul", [f"{name}.own", name], [f"{name}.values"]),
    ]
    set_properties(model, {WEIGHTS: json.dumps([*weight_names(model), name])})
    model.graph.node.extend(nodes)
    model.graph.initializer.append(numpy_helper.from_array(factors, name))
    values.CopyFrom(helper.make_tensor_value_info(f"{name}.values", onnx.TensorProto.FLOAT, [None, len(factors)]))


def perceptron(size: int, columns: NDArray[Any], layers: Sequence[tuple[NDArray[Any], NDArray[Any]]]) -> bytes:
    """Builds a multilayer perceptron with ReLU between its layers.

    Args:
        size: The size of an observation.
        columns: The indices of the features that the first layer reads.
        layers: Each layer's weights [in, out] and biases [out]. The last layer gives the logits and then one value.
    """
    arrays = {"columns": columns, "sizes": np.array([len(layers[-1][1]) - 1, 1], np.int64)}
    nodes = [helper.make_node("Gather", [INPUT, "columns"], ["input.0"], axis=1)]
    for depth, (weights, biases) in enumerate(layers):
        arrays[f"weights.{depth}"] = weights
        arrays[f"biases.{depth}"] = biases
        if depth > 0:
            nodes.append(helper.make_node("Relu", [f"output.{depth - 1}"], [f"input.{depth}"]))
        operands = [f"input.{depth}", f"weights.{depth}", f"biases.{depth}"]
        nodes.append(helper.make_node("Gemm", operands, [f"output.{depth}"]))
    nodes.append(helper.make_node("Split", [f"output.{len(layers) - 1}", "sizes"], OUTPUTS, axis=1))
    graph = helper.make_graph(
        nodes,
        "perceptron",
        [helper.make_tensor_value_info(INPUT, onnx.TensorProto.FLOAT, ["n", size])],
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", None]) for name in OUTPUTS],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    model = helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    return bytes(model.SerializeToString())
