"""ONNX's operators in torch: those of linear layers, attention, convolutions, embeddings and recurrent cells.

Each function takes an operator's inputs in order, and its attributes by name. Playing a network needs none of this.
"""

# ruff: noqa: N803 (the attributes have ONNX's names)

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor
from torch.nn import functional

LEAST_OPSET = 13  # before it, Softmax and Squeeze meant something else

_TYPES = {
    TensorProto.BOOL: torch.bool,
    TensorProto.UINT8: torch.uint8,
    TensorProto.INT8: torch.int8,
    TensorProto.INT16: torch.int16,
    TensorProto.INT32: torch.int32,
    TensorProto.INT64: torch.int64,
}


def _gemm(
    a: Tensor, b: Tensor, c: Any = None, alpha: float = 1, beta: float = 1, transA: int = 0, transB: int = 0
) -> Any:
    a = a.T if transA else a
    b = b.T if transB else b
    return alpha * (a @ b) if c is None else torch.addmm(c, a, b, beta=beta, alpha=alpha)


def _divide(a: Tensor, b: Tensor) -> Tensor:
    return torch.div(a, b, rounding_mode=None if a.is_floating_point() else "trunc")


def _gather(x: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    axis %= x.ndim
    picked = x.index_select(axis, indices.flatten() % x.shape[axis])
    return picked.reshape((*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]))


def _gather_nd(x: Tensor, indices: Tensor, batch_dims: int = 0) -> Tensor:
    if batch_dims:
        raise ValueError("GatherND with batch_dims cannot be trained on")
    return x[indices.unbind(-1)]


def _slice(x: Tensor, starts: list[int], ends: list[int], axes: Any = None, steps: Any = None) -> Tensor:
    slices = [slice(None)] * x.ndim
    for place, axis in enumerate(axes or range(len(starts))):
        slices[axis] = slice(starts[place], min(ends[place], x.shape[axis]), steps[place] if steps else 1)
    return x[tuple(slices)]


def _reshape(x: Tensor, shape: list[int], allowzero: int = 0) -> Tensor:
    return x.reshape([x.shape[axis] if size == 0 and not allowzero else size for axis, size in enumerate(shape)])


def _unsqueeze(x: Tensor, axes: Any) -> Tensor:
    axes = [axes] if isinstance(axes, int) else axes
    return functools.reduce(torch.unsqueeze, sorted(axis % (x.ndim + len(axes)) for axis in axes), x)


def _split(x: Tensor, sizes: Any = None, axis: int = 0, num_outputs: int = 0) -> tuple[Tensor, ...]:
    return tuple(x.split(sizes, axis) if sizes else x.chunk(num_outputs, axis))


def _split_to_sequence(x: Tensor, sizes: Any = None, axis: int = 0, keepdims: int = 1) -> list[Tensor]:
    return list(x.split(sizes or 1, axis) if sizes or keepdims else x.unbind(axis))


def _reduction(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(x: Tensor, axes: Any = None, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Tensor:
        if not axes and noop_with_empty_axes:
            return x
        return function(x, axes or list(range(x.ndim)), keepdim=bool(keepdims))

    return reduce


def _layer_norm(
    x: Tensor, scale: Tensor, bias: Any = None, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Any:
    shape = x.shape[axis:]
    return functional.layer_norm(x, shape, scale.expand(shape), None if bias is None else bias.expand(shape), epsilon)


def _batch_norm(
    x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, epsilon: float = 1e-5, **_: Any
) -> Tensor:
    """A graph that does not list its weights has its statistics trained too, which torch's own function refuses."""
    gain = scale / (variance.abs() + epsilon).sqrt()
    shape = (-1, *[1] * (x.ndim - 2))
    return x * gain.view(shape) + (bias - mean * gain).view(shape)


def _convolution(
    x: Tensor,
    weight: Tensor,
    bias: Any = None,
    auto_pad: str = "NOTSET",
    dilations: Sequence[int] = (1,),
    group: int = 1,
    kernel_shape: Any = None,
    pads: Sequence[int] = (),
    strides: Sequence[int] = (1,),
) -> Any:
    if auto_pad not in ("NOTSET", "VALID"):
        raise ValueError("a convolution with auto_pad cannot be trained on")
    axes = x.ndim - 2
    # ONNX lists all the starts and then all the ends. torch lists both of each axis, from the last axis.
    padding = [size for axis in reversed(range(len(pads) // 2)) for size in pads[axis::axes]]
    convolve = getattr(functional, f"conv{axes}d")
    return convolve(functional.pad(x, padding), weight, bias, strides, 0, dilations, group)


def _plain(function: Callable[..., Any]) -> Callable[..., Any]:
    """For an operator without attributes."""
    return lambda *inputs: function(*inputs)


_SAME_NAME = "Abs Add Cos Erf Exp Floor Log MatMul Mul Neg Pow Reciprocal Relu Round Sigmoid Sin Sqrt Sub Tanh Where"

OPERATORS: dict[str, Callable[..., Any]] = {name: _plain(getattr(torch, name.lower())) for name in _SAME_NAME.split()}
OPERATORS |= {
    "And": _plain(torch.logical_and),
    "Div": _divide,
    "Equal": _plain(torch.eq),
    "Greater": _plain(torch.gt),
    "GreaterOrEqual": _plain(torch.ge),
    "IsNaN": _plain(torch.isnan),
    "Less": _plain(torch.lt),
    "LessOrEqual": _plain(torch.le),
    "Max": lambda *inputs: functools.reduce(torch.maximum, inputs),
    "Min": lambda *inputs: functools.reduce(torch.minimum, inputs),
    "Not": _plain(torch.logical_not),
    "Or": _plain(torch.logical_or),
    "Clip": lambda x, least=None, most=None: x.clamp(least, most),
    "Elu": lambda x, alpha=1.0: functional.elu(x, alpha),
    "Gelu": lambda x, approximate="none": functional.gelu(x, approximate=approximate),
    "LeakyRelu": lambda x, alpha=0.01: functional.leaky_relu(x, alpha),
    "LogSoftmax": lambda x, axis=-1: x.log_softmax(axis),
    "Softmax": lambda x, axis=-1: x.softmax(axis),
    "Softplus": _plain(functional.softplus),
    "BatchNormalization": _batch_norm,
    "Conv": _convolution,
    "Einsum": lambda *inputs, equation: torch.einsum(equation, *inputs),
    "Gemm": _gemm,
    "LayerNormalization": _layer_norm,
    "ReduceMax": _reduction(torch.amax),
    "ReduceMean": _reduction(torch.mean),
    "ReduceMin": _reduction(torch.amin),
    "ReduceSum": _reduction(torch.sum),
    "Cast": lambda x, to, saturate=1: x.to(_TYPES.get(to, torch.float32)),
    "CastLike": lambda x, other, saturate=1: x.to(other.dtype),
    "Concat": lambda *inputs, axis: torch.cat(inputs, axis),
    "Dropout": lambda x, *_, seed=0: x,
    "Expand": lambda x, shape: x.expand(torch.broadcast_shapes(x.shape, shape)),
    "Flatten": lambda x, axis=1: x.reshape(math.prod(x.shape[:axis]), -1),
    "Gather": _gather,
    "GatherElements": lambda x, indices, axis=0: x.gather(axis, indices.long() % x.shape[axis]),
    "GatherND": _gather_nd,
    "Identity": lambda x: x,
    "Range": lambda start, limit, delta: torch.arange(start, limit, delta),
    "Reshape": _reshape,
    "SequenceAt": lambda sequence, index: sequence[index],
    "Shape": lambda x, start=0, end=None: torch.tensor(x.shape[start:end], dtype=torch.int64),
    "Slice": _slice,
    "Split": _split,
    "SplitToSequence": _split_to_sequence,
    "Squeeze": lambda x, axes=None: x.squeeze() if axes is None else x.squeeze(axes),
    "Tile": lambda x, repeats: x.repeat(repeats),
    "Transpose": lambda x, perm=None: x.permute(perm or list(reversed(range(x.ndim)))),
    "Unsqueeze": _unsqueeze,
}

# The places of the inputs that torch wants as Python's numbers, and not as tensors.
SIZE_OPERANDS: dict[str, Sequence[int]] = {"Range": (0, 1, 2), "Slice": (1, 2, 3, 4)}
SIZE_OPERANDS |= dict.fromkeys(("ReduceMax", "ReduceMean", "ReduceMin", "ReduceSum"), (1,))
SIZE_OPERANDS |= dict.fromkeys(("Expand", "Reshape", "Squeeze", "Tile", "Unsqueeze"), (1,))
SIZE_OPERANDS |= dict.fromkeys(("SequenceAt", "Split", "SplitToSequence"), (1,))


def takes(operator: str, attributes: Sequence[str]) -> bool:
    """Whether there is a function for this operator, which knows all of these attributes."""
    try:
        inspect.signature(OPERATORS[operator]).bind_partial(**dict.fromkeys(attributes))
    except (KeyError, TypeError):
        return False
    return True
