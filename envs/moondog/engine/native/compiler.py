"""`@rule` and `Unit`: compiles annotated Python functions with Numba, many into one library.

A rule's annotations are its signature, so it compiles exactly once in a unit. Optimizing the whole
unit in one go, not every rule together with all that it calls, keeps a cold start short.
"""

import enum
import functools
import pickle
import sys
from collections.abc import Callable
from types import NoneType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from llvmlite import binding
from numba.core import compiler, config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.registry import cpu_target
from numba.core.typing import signature, templates
from numba.extending import lower_builtin

from moondog.engine import locks
from moondog.engine.native import arguments as arguments  # registers how kernels take buffers
from moondog.engine.native import cache
from moondog.engine.native.references import CHECKED, ArrayRef, value_type
from moondog.engine.records import Array, storage

F = TypeVar("F", bound=Callable[..., Any])

# Those of Numba's settings that change the code that it makes.
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT", "EXTEND_VARIABLE_LIFETIMES")


def _numba_type(annotation: Any) -> Any:
    if annotation is NoneType:
        return types.none
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(part) for part in get_args(annotation)])
    if get_origin(annotation) is Array:
        return ArrayRef(storage(get_args(annotation)[0]))
    return value_type(storage(annotation))


@functools.cache
def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    result = _numba_type(hints.pop("return"))
    return signature(result, *map(_numba_type, hints.values()))


def declare(function: Callable[..., Any]) -> Any:
    """Makes `function` callable from compiled code, as annotated. Decorates its lowering."""

    class Template(templates.ConcreteTemplate):
        key = function

        @functools.cached_property
        def cases(self) -> list[Any]:
            whole = _signature(function)
            optional = range(len(function.__defaults__ or ()) + 1)
            return [signature(whole.return_type, *whole.args[: len(whole.args) - left]) for left in optional]

    templates.infer_global(function, types.Function(Template))
    return lower_builtin(function, types.VarArg(types.Any))


def rule(function: F) -> F:
    """Lets compiled code call this function. Called from Python it runs as it is written."""

    @declare(function)
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        whole = _signature(function)
        defaults = (function.__defaults__ or ())[::-1]
        omitted = list(map(context.get_constant, whole.args[len(args) :][::-1], defaults))[::-1]
        return context.call_internal(builder, context.build.add(function), whole, [*args, *omitted])

    return function


class Role(enum.Enum):
    RULE = enum.auto()
    ROUTINE = enum.auto()
    KERNEL = enum.auto()
    PARALLEL_KERNEL = enum.auto()


class _Build:
    """One library in the making."""

    def __init__(self, name: str) -> None:
        self.library = cpu_target.target_context.codegen().create_library(name)
        self.library.enable_object_caching()
        self._compiled: dict[Callable[..., Any], Any] = {}

    def add(self, function: Callable[..., Any], role: Role = Role.RULE) -> Any:
        if function not in self._compiled:
            flags = compiler.Flags()
            flags.no_compile = flags.no_cfunc_wrapper = True
            flags.no_cpython_wrapper = role in (Role.RULE, Role.ROUTINE)
            flags.release_gil = role == Role.PARALLEL_KERNEL
            flags.noalias = role == Role.ROUTINE
            flags.nrt = False  # rules allocate nothing
            flags.error_model = "python" if CHECKED else "numpy"
            context = cpu_target.target_context.subtarget()
            context.build, context.rule_name = self, f"{function.__module__}.{function.__name__}"
            sig = _signature(function)
            result = compiler.compile_internal(
                cpu_target.typing_context,
                context,
                self.library,
                function,
                sig.args,
                sig.return_type,
                flags,
                {},
            )
            self._compiled[function] = result.fndesc
        return self._compiled[function]

    def finish(self, exported: list[Any]) -> bytes:
        # Private linkage lets LLVM inline a rule into its only caller and drop the original.
        for inner in set(self._compiled.values()) - set(exported):
            self.library.get_function(inner.llvm_func_name).linkage = binding.Linkage.internal
        # Numba leaves this pass off. It merges the many small stores that write an observation.
        passes, builder = self.library.codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self.library._final_module, builder)
        for description in exported:  # loading needs only the names, and the types cannot be pickled
            description.typemap = description.calltypes = description.argtypes = description.restype = None
        return pickle.dumps((self.library.serialize_using_object_code(), exported))


class Kernel(Generic[F]):
    """A compiled function that Python calls, as `kernel.run(...)`."""

    def __init__(self, unit: "Unit", function: F) -> None:
        self._unit = unit
        self._function = function

    @locks.compiled
    def run(self) -> Callable[..., Any]:
        library, description = self._unit.find(self._function)
        with global_compiler_lock:
            environment = Environment.from_fndesc(description)
            run: Callable[..., Any] = cpu_target.target_context.get_executable(library, description, environment)
        return run


class Unit:
    """Functions that are compiled and cached together, at the first use of any of them.

    `packages` names every package or module, besides the engine, whose source they depend on.
    """

    def __init__(self, name: str, *packages: str) -> None:
        self.name = name
        self._sources = cache.digest_sources(("moondog.engine", *packages))
        self._exports: dict[Callable[..., Any], Role] = {}
        self._loaded: tuple[Any, list[Any]] | None = None

    def kernel(self, function: F) -> Kernel[F]:
        """Exports a function to Python. It holds the GIL, so no other thread sees a position half changed."""
        self._exports[function] = Role.KERNEL
        return Kernel(self, function)

    def parallel_kernel(self, function: F) -> Kernel[F]:
        """Exports a function that releases the GIL. Its caller must keep other threads from its arguments."""
        self._exports[function] = Role.PARALLEL_KERNEL
        return Kernel(self, function)

    def routine(self, function: F) -> F:
        """Exports a function to other units, which `call` its address. Its records must not overlap."""
        self._exports[function] = Role.ROUTINE
        return function

    def address(self, function: Callable[..., Any]) -> int:
        library, description = self.find(function)
        with global_compiler_lock:
            return int(library.get_pointer_to_function(description.llvm_func_name))

    def find(self, function: Callable[..., Any]) -> tuple[Any, Any]:
        with locks.compiling:
            if self._loaded is None:
                self._loaded = self._load()
        library, descriptions = self._loaded
        return library, descriptions[list(self._exports).index(function)]

    def _load(self) -> tuple[Any, list[Any]]:
        with global_compiler_lock:
            cpu_target.target_context.refresh()
            codegen = cpu_target.target_context.codegen()
        settings = {name: getattr(config, name) for name in _SETTINGS}
        key = (self._sources, settings, codegen.magic_tuple(), [each.__qualname__ for each in self._exports])
        machine_code, descriptions = pickle.loads(cache.fetch(self.name, key, self._compile))
        with global_compiler_lock:
            return codegen.unserialize_library(machine_code), descriptions

    def _compile(self) -> bytes:
        print(f"moondog: compiling {self.name}; later runs load it from the cache", file=sys.stderr)
        with global_compiler_lock:
            build = _Build(self.name)
            return build.finish([build.add(function, role) for function, role in self._exports.items()])
