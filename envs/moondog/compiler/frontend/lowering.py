"""Lowers one rule at a time with Numba. A call is only a symbol, so each rule is compiled once, by itself."""

import contextlib
import functools
import inspect
import re
from typing import Any

from llvmlite import binding
from numba.core import cgutils, compiler, errors, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.typing import signature, templates
from numba.extending import lower_builtin

from moondog.compiler.frontend import (
    faults,
    intrinsics as intrinsics,  # registers them
    mistakes,
    reductions as reductions,  # likewise
    vectors as vectors,  # likewise
)
from moondog.compiler.frontend.references import ArrayRef, RecordRef, value_type
from moondog.compiler.records import size_of
from moondog.compiler.units import Function, Slot, mistake, slots

# What only the host has: anything but LLVM's own functions and Numba's helpers, and those of LLVM's that need libm.
HOSTED = re.compile(r"llvm\.(a?(sin|cos|tan)[h2]?|exp\d*|log\d*|powi?|ldexp|frexp)\.|(?!llvm\.|_ZN|moondog_|sqrt$)")
_OURS = ("moondog.compiler.", "moondog.engine.", "moondog.kit.")

# They serve what rules lack, such as array expressions, and only take time.
_IDLE_PASSES = ("NopythonRewrites", "InlineInlinables", "FindLiterallyCalls", "LiteralPropagationSubPipelinePass")


def _numba_type(slot: Slot) -> Any:
    if slot.kind == "tuple":
        return types.Tuple([_numba_type(part) for part in slot.parts])
    return types.none if slot.kind == "None" else (ArrayRef if slot.kind == "array" else value_type)(slot.stored)


def _signature(function: Function) -> Any:
    *parameters, result = map(_numba_type, slots(function))
    return signature(result, *parameters)


@functools.cache
def declare(function: Function) -> None:
    """Makes a rule or a hook callable from compiled code, as it is annotated."""
    whole = _signature(function).replace(pysig=inspect.signature(function))

    class Template(templates.AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            wanted = dict(zip(whole.pysig.parameters, whole.args, strict=True))
            with contextlib.suppress(TypeError):
                given = whole.pysig.bind(*args, **keywords).arguments
                if all(self.context.can_convert(kind, wanted[name]) is not None for name, kind in given.items()):
                    return whole
            return None

    templates.infer_global(function, types.Function(Template))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(whole.return_type, whole.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, context.symbol_for(function))
        status, result = convention.call_function(builder, callee, whole.return_type, whole.args, args)
        # An author needs their own line, not the kit's.
        leaves = function.__module__.startswith(_OURS) and not context.rule.__module__.startswith(_OURS)
        convention.pass_on(builder, status, f"{function.__name__} is given a value out of range" if leaves else None)
        return result


class _Lower(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        # LLVM may then read a field before it knows that it needs it, and so do without many branches.
        packer = self.context.get_arg_packer(self.fndesc.argtypes)
        arguments = self.call_conv.get_arguments(self.function)
        for kind, argument in zip(self.fndesc.argtypes, packer._unflattener.unflatten(arguments), strict=True):
            if isinstance(kind, RecordRef):
                argument.attributes.dereferenceable = size_of(kind.record)

    def lower_block(self, block: Any) -> None:
        self._label = next(label for label, each in self.blocks.items() if each is block)
        super().lower_block(block)

    def lower_inst(self, inst: Any) -> None:
        rule = self.context.rule
        line = inst.loc.line
        declared = len(self.module.globals)
        linked = len(self.library._linking_libraries)
        self.builder.place = f"{rule.__code__.co_filename}:{line}: in {rule.__name__}: "
        if inst.is_terminator and inst.is_exit and not isinstance(inst, ir.Return):
            raise mistake(rule, "a rule cannot raise or assert, since compiled code has no exceptions", line)
        if self.context.checked and inst.is_terminator and any(each <= self._label for each in inst.get_targets()):
            faults.count_lap(self.context, self.builder)
        try:
            super().lower_inst(inst)
        except Exception as error:
            vars(error).setdefault("line", line)
            raise
        if len(self.module.globals) > declared:
            for function in self.module.functions:
                if function.is_declaration and HOSTED.match(function.name):
                    raise mistake(rule, mistakes.needs_the_host(function.name), line)
        for library in self.library._linking_libraries[linked:]:
            self.context.first_uses.setdefault(library, (rule, line))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "moondog_lowering"
    lowering_class = _Lower


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        kept = [(each, _) for each, _ in passes.passes if each.__name__ not in _IDLE_PASSES]
        passes.passes = [(_Lowering if each is typed_passes.NativeLowering else each, _) for each, _ in kept]
        passes.finalize()
        return [passes]


def lower(function: Function, symbol: str, context: Any, noalias: bool) -> tuple[Any, list[Any]]:
    """The LLVM module of one function, and the libraries of Numba's helpers that it calls."""
    flags = compiler.Flags()
    whole = _signature(function)
    flags.no_compile = flags.no_cfunc_wrapper = flags.no_cpython_wrapper = True
    flags.noalias = noalias
    flags.nrt = False
    flags.error_model = "python" if context.checked else "numpy"
    library = context.codegen().create_library(symbol)
    modules = list[Any]()
    library.add_ir_module = modules.append  # or Numba would optimise it for this machine
    context.rule = function
    pipeline = _Pipeline(cpu_target.typing_context, context, library, whole.args, whole.return_type, flags, {})
    name = pipeline.compile_extra(function).fndesc.llvm_func_name
    if " frem " in (text := str(modules[0])):
        raise errors.TypingError("% and // of floats need the host's fmod")
    module = binding.parse_assembly(text.replace('@"sqrt"', '@"llvm.sqrt.f64"'))  # which every processor rounds alike
    module.get_function(name).name = symbol
    return module, library._linking_libraries
