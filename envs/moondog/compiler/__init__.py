"""Compiles rules, which are annotated Python functions over records. It knows no game and no file format.

`frontend` turns them into an LLVM module that is tied to no processor, and a back end such as `cpu` runs that.
Only the front end imports Numba, so a warm start never does.
"""
# ruff: noqa: F401

from moondog.compiler.primitives import (
    beyond,
    bits,
    clear,
    clear_bytes,
    copy_bytes,
    copy_capped,
    count_bits,
    differences,
    further,
    local,
    lowest_bit,
    mix,
    prefetch,
    unpack_bits,
    unpack_words,
    widen,
)
from moondog.compiler.units import RuleError, Unit, hook, rule
