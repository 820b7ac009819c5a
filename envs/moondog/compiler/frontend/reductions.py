"""`sum`, `any`, `all` and `in` for arrays of numbers. Numba's own `min` and `max` already take them."""

import operator
from typing import Any

from numba.core import types
from numba.extending import overload

from moondog.compiler.frontend.references import ArrayRef, value_type


def _holds_numbers(array: Any) -> bool:
    return isinstance(array, ArrayRef) and isinstance(value_type(array.element), types.Number | types.Boolean)


@overload(sum)
def _sum(array: Any) -> Any:
    def add_up(array: Any) -> Any:
        total = 0
        for item in array:
            total += item
        return total

    return add_up if _holds_numbers(array) else None


@overload(any)
def _any(array: Any) -> Any:
    def has_any(array: Any) -> Any:
        found = False
        for item in array:
            found |= item != 0
        return found

    return has_any if _holds_numbers(array) else None


@overload(all)
def _all(array: Any) -> Any:
    def has_all(array: Any) -> Any:
        holds = True
        for item in array:
            holds &= item != 0
        return holds

    return has_all if _holds_numbers(array) else None


@overload(operator.contains)
def _contains(array: Any, wanted: Any) -> Any:
    def contains(array: Any, wanted: Any) -> Any:
        found = False
        for item in array:
            found |= item == wanted
        return found

    return contains if _holds_numbers(array) else None
