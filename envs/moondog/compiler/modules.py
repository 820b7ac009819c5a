"""The front end's module of each unit, kept in the cache. With it, a build for another processor needs no Numba."""

import functools

from llvmlite import binding

from moondog.compiler import cache
from moondog.compiler.fingerprint import Fingerprint
from moondog.compiler.units import Unit


@functools.cache
def digest(unit: Unit, checked: bool) -> str:
    """It differs whenever the unit's code does."""
    return Fingerprint(unit, checked).digest


def module_of(unit: Unit, checked: bool = False) -> binding.ModuleRef:
    """A new copy, which is not yet optimised."""

    def build() -> bytes:
        from moondog.compiler import frontend

        code: bytes = frontend.build([unit], checked).as_bitcode()
        return code

    key = digest(unit, checked), checked, binding.llvm_version_info  # an LLVM cannot read a later one's bitcode
    return binding.parse_bitcode(cache.fetch(f"{unit.name}.llvm", key, build))
