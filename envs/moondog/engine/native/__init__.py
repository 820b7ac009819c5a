"""Everything that touches Numba's compiler. Rules need only the names exported here."""

from moondog.engine.native.compiler import Unit, rule
from moondog.engine.native.primitives import (
    at,
    bits,
    call,
    clear,
    clear_bytes,
    copy_bytes,
    count_bits,
    local,
    lowest_bit,
    mix,
)

__all__ = [
    "Unit",
    "at",
    "bits",
    "call",
    "clear",
    "clear_bytes",
    "copy_bytes",
    "count_bits",
    "local",
    "lowest_bit",
    "mix",
    "rule",
]
