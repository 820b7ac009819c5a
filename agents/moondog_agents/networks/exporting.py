"""From a torch module to a `Network`, through torch's ONNX exporter."""

import contextlib
import io
import json
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import onnx
import torch
from onnxscript import opset18
from torch import Tensor, nn

from moondog import Game
from moondog_agents.networks import graphs, samples
from moondog_agents.networks.network import Network
from moondog_agents.networks.onnx_module import OnnxModule
from moondog_agents.networks.torch_modules import EverySeat, cause, outputs_on_samples, own_copy

_TOLERANCE = 1e-3
_SPREAD = "moondog.spread"


def export(module: Any, game: Game) -> Network:
    twin = own_copy(module)
    outputs_on_samples(twin, game)  # a lazy module makes its weights at its first call
    return checked_network(trace(twin, game), twin, game)


def trace(module: nn.Module, game: Game) -> onnx.ModelProto:
    """Returns the graph of a module on the CPU. Raises ValueError if torch cannot export it.

    The graph is not optimised, so each of the module's tensors is still an initializer under its own name. That lets
    `checked_network` put in later weights, and `OnnxModule` train them again. The runtime optimises it as it loads.
    """
    module = _uncompiled(module)
    if isinstance(module, OnnxModule):
        return graphs.parse(module.graph)
    if isinstance(module, EverySeat):
        model = trace(module.inner, game)
        graphs.spread_values(model, module.columns, _SPREAD, module.spread.numpy(force=True))
        return model
    example = torch.tensor(samples.from_all_stages(game)[:3])
    try:
        with _quietly():
            program = torch.onnx.export(
                module,
                (example,),
                input_names=[graphs.INPUT],
                output_names=graphs.OUTPUTS,
                dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}],
                opset_version=graphs.OPSET,
                custom_translation_table={torch.ops.aten.squeeze.dim: _squeeze},
                optimize=False,
                verbose=False,
            )
        assert program is not None
        model = graphs.without_notes(program.model_proto)
    except Exception as error:  # a user's module may raise anything
        raise _refusal(module, game, f"torch cannot export it to ONNX: {cause(error)}") from error
    trained = {name for name, weight in module.named_parameters(remove_duplicate=False) if weight.requires_grad}
    weights = [each.name for each in model.graph.initializer if each.name in trained]
    graphs.set_properties(model, {graphs.WEIGHTS: json.dumps(weights)})
    return model


def checked_network(model: onnx.ModelProto, module: nn.Module, game: Game) -> Network:
    """Puts the present tensors of a module on the CPU into its graph. Raises ValueError if their outputs differ."""
    tensors = _initializers(module)
    graphs.set_initializers(model, {name: tensor.numpy(force=True) for name, tensor in tensors.items()})
    expected = outputs_on_samples(module, game)
    try:
        network = Network(game, model.SerializeToString())
        network.check()
    except ValueError as error:
        raise _refusal(module, game, str(error)) from None
    for found, wanted in zip(network.forward(samples.from_all_stages(game)), expected, strict=True):
        if not samples.are_close(found, wanted.float().numpy(force=True), _TOLERANCE):
            raise _refusal(module, game, "its ONNX graph gives other numbers than it does")
    return network


def _squeeze(x: Any, dim: int) -> Any:
    """In torch this does nothing to a longer axis. The exporter's own translation of that is an invalid graph."""
    return opset18.Squeeze(x, [dim]) if len(x.shape) and x.shape[dim] == 1 else opset18.Identity(x)


def _uncompiled(module: nn.Module) -> nn.Module:
    """The exporter cannot see through the wrapper that `torch.compile` gives."""
    return getattr(module, "_orig_mod", module)


def _initializers(module: nn.Module) -> dict[str, Tensor]:
    """The module's tensors, by their names in its graph."""
    module = _uncompiled(module)
    if isinstance(module, OnnxModule):
        return module.initializers()
    if isinstance(module, EverySeat):
        return _initializers(module.inner) | {_SPREAD: module.spread}
    return dict([*module.named_parameters(remove_duplicate=False), *module.named_buffers(remove_duplicate=False)])


def _refusal(module: nn.Module, game: Game, reason: str) -> ValueError:
    module = module.inner if isinstance(module, EverySeat) else module
    return ValueError(f"this {type(module).__name__} cannot be stored for {game.id}: {reason}")


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The exporter logs and warns about its own workings, and prints whole graphs when it fails."""
    disabled_before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled_before)
