"""Compiles a game before it is needed."""

from moondog import checks, locks
from moondog.compiler import cache, modules, ptx
from moondog.engine import choosers, host_kernels, position_kernels
from moondog.engine.game import Game


def precompile(game: Game, target: str = "cpu") -> str:
    """Fills the cache with a game's rules and its heuristic, and returns the cache's folder.

    Args:
        game: Any options will do, since the compiled code is the same for all.
        target: "cpu", or "cuda" for both, since a GPU is checked against the CPU. It needs no GPU.

    Raises:
        ValueError: The target is unknown, or the cache's folder cannot be written.
    """
    checks.one_of("target", target, ("cpu", "cuda"))
    cache.require_folder()
    _for_cpu(game)
    if target == "cuda":
        _for_cuda(game)
    return str(cache.folder())


def whole_ptx(game: Game) -> str:
    """Returns every GPU kernel of a game as one PTX module, with the heuristic as the agent of playouts."""
    chooser = choosers.named(game.definition, "heuristic")
    units = [position_kernels.unit, *chooser.choosing_units, game.definition.unit]
    kernels = [*position_kernels.ON_DEVICES, *choosers.ON_DEVICES]
    if chooser.rating_units:
        units.append(choosers.rating_unit)
        kernels += choosers.rating_unit.kernels
    key = [modules.digest(unit, False) for unit in units]
    with locks.compiling:
        return cache.fetch(f"{game.id}.whole.cuda", key, lambda: ptx.emit(units, kernels).encode()).decode()


def _choosers(game: Game) -> list[choosers.Chooser]:
    return [choosers.named(game.definition, spec) for spec in ("random", "heuristic")]


def _for_cpu(game: Game) -> None:
    game.new_state(0)
    game._link(position_kernels.unit)
    game._link(host_kernels.unit)
    for chooser in _choosers(game):
        game._link(*chooser.choosing_units)
        if chooser.rating_units:
            game._link(*chooser.rating_units)


def _for_cuda(game: Game) -> None:
    rules = game.definition.unit
    for kernel in position_kernels.ON_DEVICES:
        ptx.fetch((position_kernels.unit, rules), kernel)
    for chooser in _choosers(game):
        for kernel in choosers.ON_DEVICES:
            ptx.fetch((*chooser.choosing_units, rules), kernel)
        if chooser.rating_units:
            ptx.fetch((*chooser.rating_units, rules), choosers.rating_unit.kernel_of(choosers.rate_each))
