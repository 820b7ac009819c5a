"""The front end: rules to one LLVM module, for any back end.

The module has direct calls alone, and refers to nothing but LLVM's intrinsics and the hooks that no unit provides.
Each kernel and hook in it is `i32 symbol(ptr result, ptr message, parameters...)`, where a record is a pointer, an
array is `{ptr start, i64 length, i64 stride}`, a bool is an i8 and an int an i64. The status is 0 unless the build is
checked: see `units.FAULTS`.
"""

import contextlib
import gc
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from moondog.compiler.fingerprint import Fingerprint
from moondog.compiler.frontend import faults, lowering, mistakes
from moondog.compiler.units import Function, RuleError, Unit, mistake, symbol_of


def build(units: Sequence[Unit], checked: bool) -> binding.ModuleRef:
    """The units, linked and not yet optimised."""
    known = [function for unit in units for function in Fingerprint(unit, checked).functions]
    exports = [(each.function, each.symbol, False) for unit in units for each in unit.kernels]
    # The records that a hook is given never overlap.
    exports += [(each, symbol_of(declared), True) for unit in units for declared, each in unit.provided.items()]
    with global_compiler_lock, _collector_paused():
        for function in known:
            if "role" in vars(function):
                lowering.declare(function)
        module, helpers = _lower_all(exports, known, checked)
    public = {symbol for _, symbol, _ in exports}
    for each in itertools.chain(module.functions, module.global_variables):
        if not each.is_declaration and each.name not in public:
            each.linkage = binding.Linkage.internal
    passes = binding.create_new_module_pass_manager()
    machine = cpu_target.target_context.codegen()._tm
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
    for each in itertools.chain(module.functions, module.global_variables):
        if each.is_declaration and lowering.HOSTED.match(each.name):
            problem = mistakes.needs_the_host(each.name)
            for library, (function, line) in helpers.items():
                if f"@{each.name}" in str(library._get_module_for_linking()):
                    raise mistake(function, problem, line)
            raise RuleError(f"in {' and '.join(unit.name for unit in units)}: {problem}")
    module.triple = module.data_layout = ""
    return module


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage takes a tenth of a compile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _lower_all(
    queue: list[tuple[Function, str, bool]], known: list[Function], checked: bool
) -> tuple[binding.ModuleRef, dict[Any, tuple[Function, int]]]:
    """Returns the module, and the rule and line that first used each library of Numba's helpers."""
    queue = list(queue)
    symbols = dict[Function, str]()

    def symbol_for(function: Function) -> str:
        if vars(function)["role"] == "hook":
            return symbol_of(function)
        if function not in symbols:
            symbols[function] = f"moondog_rule_{len(symbols)}_{function.__name__.encode('ascii', 'ignore').decode()}"
            queue.append((function, symbols[function], False))
        return symbols[function]

    cpu_target.target_context.refresh()
    context = cpu_target.target_context.subtarget(cached_internal_func={})
    context.__class__ = faults.Context
    context.checked = checked
    context.symbol_for = symbol_for
    context.first_uses = {}
    modules = []
    helpers = dict[Any, None]()
    for function, symbol, noalias in queue:  # it grows as calls are met
        try:
            module, libraries = lowering.lower(function, symbol, context, noalias)
        except RuleError:
            raise
        except Exception as error:
            raise mistakes.explained(function, error, known) from None
        modules.append(module)
        helpers |= dict.fromkeys(library for library in libraries if library is not rtsys.library)
    for module in modules[1:]:
        modules[0].link_in(module)
    for library in helpers:
        modules[0].link_in(library._get_module_for_linking(), preserve=True)
    return modules[0], {each: use for each, use in context.first_uses.items() if each in helpers}
