"""`OnnxModule`: a stored network as a torch module, so that it can be trained again."""

from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from moondog import checks
from moondog_agents.networks import graphs
from moondog_agents.networks.onnx_operators import LEAST_OPSET, OPERATORS, SIZE_OPERANDS, takes


class _Node(NamedTuple):
    operator: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]


class OnnxModule(nn.Module):
    """Runs a graph's nodes one by one, with its weights as parameters.

    Sizes are worked out on the CPU, apart from the tensors, so that a GPU is never asked for one.

    Raises:
        ValueError: The graph has an operator that `OPERATORS` lacks, which the message names.
    """

    def __init__(self, graph: bytes) -> None:
        super().__init__()
        self.graph = graph
        model = graphs.parse(graph)
        _check_operators(model)
        arrays = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
        weights = set(graphs.weight_names(model))
        self._attribute_of = {name: f"tensor{index}" for index, name in enumerate(sorted(arrays))}
        self._initializers = list(arrays)
        self._input = next(each.name for each in model.graph.input if each.name not in arrays)
        self._outputs = [each.name for each in model.graph.output]
        self._nodes = []
        for node in model.graph.node:
            attributes = {each.name: _value(each) for each in node.attribute}
            if node.op_type == "Constant":
                (arrays[node.output[0]],) = map(np.asarray, attributes.values())
                self._attribute_of[node.output[0]] = f"tensor{len(self._attribute_of)}"
            else:
                self._nodes.append(_Node(node.op_type, list(node.input), list(node.output), attributes))

        self._sizes = {}  # the constants that may be sizes, which stay on the CPU
        for name, attribute in self._attribute_of.items():
            tensor = torch.tensor(arrays[name])
            tensor = tensor.float() if tensor.is_floating_point() else tensor
            if name in weights:
                self.register_parameter(attribute, nn.Parameter(tensor))
            else:
                self.register_buffer(attribute, tensor, persistent=name in self._initializers)
            if name not in weights and (tensor.ndim == 0 or (tensor.ndim == 1 and tensor.dtype == torch.int64)):
                self._sizes[name] = tensor

    def initializers(self) -> dict[str, Tensor]:
        """The present value of each of the graph's initializers."""
        return {name: getattr(self, self._attribute_of[name]) for name in self._initializers}

    def forward(self, observations: Tensor) -> tuple[Any, ...]:
        tensors = {name: getattr(self, attribute) for name, attribute in self._attribute_of.items()}
        tensors[self._input] = observations
        sizes = dict(self._sizes)

        def operand(name: str, is_size: bool) -> Any:
            if not name:  # an optional input that is left out
                return None
            if is_size:
                return (sizes if name in sizes else tensors)[name].tolist()
            return tensors[name] if name in tensors else sizes[name].to(observations.device)

        for operator, inputs, outputs, attributes in self._nodes:
            size_places = SIZE_OPERANDS.get(operator, ())
            is_of_sizes = operator != "Expand" and all(name in sizes for name in inputs)
            operands = [
                sizes[name] if is_of_sizes and place not in size_places else operand(name, place in size_places)
                for place, name in enumerate(inputs)
            ]
            result = OPERATORS[operator](*operands, **attributes)
            results = result if isinstance(result, tuple) else [result]
            (sizes if is_of_sizes or operator == "Shape" else tensors).update(zip(outputs, results, strict=False))
        return tuple(operand(name, is_size=False) for name in self._outputs)


def can_run(graph: bytes) -> bool:
    """Whether `OnnxModule` has every operator of a graph."""
    try:
        _check_operators(graphs.parse(graph))
    except ValueError:
        return False
    return True


def _check_operators(model: onnx.ModelProto) -> None:
    advice = "give the torch module itself as `model`"
    opset = max((each.version for each in model.opset_import if each.domain in ("", "ai.onnx")), default=0)
    if opset < LEAST_OPSET:
        raise ValueError(f"only a graph of opset {LEAST_OPSET} or later can be trained on, and this one's is {opset}")
    for node in model.graph.node:
        if node.op_type != "Constant" and not takes(node.op_type, [each.name for each in node.attribute]):
            raise ValueError(f"a stored network that uses {checks.show(node.op_type)} cannot be trained on; {advice}")


def _value(attribute: onnx.AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute)
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return value.decode() if isinstance(value, bytes) else value
