"""Faults at run time. The checked build reports one as a status and a message. The release build has none."""

from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, cpu

from moondog.compiler.frontend.references import WORD, require
from moondog.compiler.units import FAULTS

MOST_LAPS = 100_000_000  # of all the loops in one call of a rule


class Convention(callconv.CPUCallConv):
    """Numba's, but the exception's place holds a C string, so that no code refers to Python.

    `builder.place` is the line in hand, or is missing inside one of Numba's own helpers.
    """

    def return_user_exc(self, builder: Any, exc: type, exc_args: Any = None, loc: Any = None, **_: Any) -> None:
        status = FAULTS.index(exc) + 1 if exc in FAULTS else 1
        self.fail(builder, callconv.errcode_t(status), str(exc_args[0]) if exc_args else exc.__name__)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        """After a call of one of Numba's helpers, whose own exception is a pickle."""
        if self.context.checked:
            self.fail(builder, callconv.errcode_t(1), "an operation failed")

    def pass_on(self, builder: Any, status: Any, problem: str | None) -> None:
        """After a call of a rule. A `problem` takes the place of the rule's own message."""
        if self.context.checked:
            with cgutils.if_unlikely(builder, status.is_error):
                if problem is None:
                    builder.store(status.excinfoptr, self._get_excinfo_argument(builder.function))
                    builder.ret(status.code)
                else:
                    self.fail(builder, status.code, problem)

    def fail(self, builder: Any, status: Any, problem: str) -> None:
        if self.context.checked:
            text = self.context.insert_const_string(builder.module, getattr(builder, "place", "") + problem)
            slot = self._get_excinfo_argument(builder.function)
            builder.store(builder.bitcast(text, slot.type.pointee), slot)
        builder.ret(status if self.context.checked else callconv.RETCODE_OK)


class Context(cpu.CPUContext):
    call_conv = property(Convention)


def count_lap(context: Any, builder: ir.IRBuilder) -> None:
    """So that a loop that never ends is an error, and not a hang that Ctrl-C cannot stop."""
    if not hasattr(builder, "laps"):
        builder.laps = cgutils.alloca_once(builder, WORD)  # zeroed on entry
    builder.store(laps := builder.add(builder.load(builder.laps), WORD(1)), builder.laps)
    require(context, builder, builder.icmp_signed("<", laps, WORD(MOST_LAPS)), RuntimeError, "this loop never ends")
