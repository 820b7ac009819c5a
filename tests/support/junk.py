"""Values that people pass by mistake."""

import numpy as np

NOT_ACTIONS = [
    -1,
    512,
    2**31,
    2**63,
    -(2**63) - 1,
    10**5000,
    np.uint64(2**64 - 1),
    0.5,
    np.float32(1),
    float("nan"),
    float("inf"),
    1j,
    True,
    np.True_,
    None,
    "end turn",
    b"\x00",
    [],
    [0, 1],
    {},
    np.zeros(3, int),
    np.zeros((2, 2)),
    object,
]
JUNK = [*NOT_ACTIONS, 0, 3, "", "\x00", "a\nb", "x" * 5000, [[]], [10**5000], {"a": 1}, range(3), len]


def label(value):
    return type(value).__name__
