"""Lets an assignment reach our environment through any Gymnasium wrapper.

SB3's `set_attr` assigns to the outermost wrapper, usually a Monitor, and the environment inside has no way to
notice. So the base class of all wrappers gets a property. It acts as a plain attribute around other environments,
and for a wrapper that uses the name itself.
"""

import sys
from typing import Any

import gymnasium


def pass_through(name: str, kind: type) -> None:
    def is_plain(wrapper: Any) -> bool:
        return name in vars(wrapper) or "env" not in vars(wrapper) or not isinstance(wrapper.unwrapped, kind)

    def read(wrapper: Any) -> Any:
        if not is_plain(wrapper):
            return getattr(wrapper.unwrapped, name)
        if name not in vars(wrapper):
            raise AttributeError(f"{type(wrapper).__name__!r} object has no attribute {name!r}")
        return vars(wrapper)[name]

    def assign(wrapper: Any, value: Any) -> None:
        caller = sys._getframe(1)
        by_itself = caller.f_locals.get("self") is wrapper and caller.f_code.co_name != "set_wrapper_attr"
        if by_itself or is_plain(wrapper):
            vars(wrapper)[name] = value
        else:
            setattr(wrapper.unwrapped, name, value)

    setattr(gymnasium.Wrapper, name, property(read, assign, lambda wrapper: vars(wrapper).pop(name)))
