"""The CPU back end. Each unit becomes an object file, so the engine and the search compile once for all games."""

import functools
import os
import pickle
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from llvmlite import binding, ir

from moondog import locks
from moondog.compiler import cache, python_calls
from moondog.compiler.modules import digest, module_of
from moondog.compiler.units import CHECKED, Unit, symbol_of

binding.initialize_native_target()
binding.initialize_native_asmprinter()


def load(*units: Unit, checked: bool = CHECKED) -> Any:
    """Links the units, and gives their kernels as attributes. What the cache lacks is compiled first."""
    with locks.compiling:
        return _load(units, checked)


@functools.cache
def _load(units: tuple[Unit, ...], checked: bool) -> Any:
    return link(units, [_fetch(unit, checked) for unit in units])


def link(units: Sequence[Unit], objects: Sequence[bytes]) -> Any:
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine())
    provided = {symbol_of(declared) for unit in units for declared in unit.provided}
    for code, needed in map(pickle.loads, objects):
        if missing := needed - provided:  # LLVM would abort the process
            raise LookupError(f"no unit provides {', '.join(sorted(missing))}")
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    addresses = {
        each: engine.get_function_address(python_calls.symbol_of(each)) for unit in units for each in unit.kernels
    }
    return SimpleNamespace(
        **{each.function.__name__: python_calls.as_function(each, at, engine) for each, at in addresses.items()}
    )


def emit(units: Sequence[Unit], checked: bool) -> bytes:
    """One object file for these units, with the hooks that it needs."""
    module, *others = (module_of(unit, checked) for unit in units)
    for other in others:
        module.link_in(other)
    machine = _machine()
    wrappers = ir.Module()
    kernels = [each for unit in units for each in unit.kernels]
    for kernel in kernels:
        python_calls.Wrapper(wrappers, kernel)
    module.link_in(binding.parse_assembly(str(wrappers)))
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    for kernel in kernels:
        module.get_function(kernel.symbol).linkage = binding.Linkage.internal
    tuning = binding.create_pipeline_tuning_options(speed_level=_target()["opt"])
    # A game's loops have a few turns, which LLVM cannot tell. Only kernels, such as that of the keys, have long ones.
    tuning.loop_vectorization = not any(unit.provided for unit in units)
    # Merging an observation's small stores gains next to nothing, and on AMD's Zen 3 it takes four times as long.
    tuning.slp_vectorization = False
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needed = {each.name for each in module.functions if each.is_declaration and each.name.startswith("moondog_")}
    return pickle.dumps((machine.emit_object(module), needed))


@functools.cache
def _fetch(unit: Unit, checked: bool) -> bytes:
    def build() -> bytes:
        cache.announce(unit.name + " with checks" * checked)
        return emit([unit], checked)

    key = digest(unit, checked), checked, binding.get_process_triple(), _target()
    return cache.fetch(unit.name, key, build)


@functools.cache
def _target() -> dict[str, Any]:
    """This machine's, unless Numba's variables say otherwise."""
    cpu = os.environ.get("NUMBA_CPU_NAME")
    level = os.environ.get("NUMBA_OPT", "3")
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if cpu else binding.get_host_cpu_features().flatten())
    if binding.get_process_triple().startswith("x86"):
        # AMD's SSE4a instructions have no AVX form, and each one among AVX code stalls the processor.
        features = f"{features},-sse4a".lstrip(",")
    return {
        "cpu": cpu or binding.get_host_cpu_name(),
        "features": features,
        "opt": int(level) if level in ("0", "1", "2") else 3,
    }


def _machine() -> Any:
    target = binding.Target.from_triple(binding.get_process_triple())
    placing = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(**_target(), reloc=placing, codemodel="jitdefault", jit=True)
