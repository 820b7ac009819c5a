"""What a compiled search needs beyond `moondog.kit`: kernels, and the rules of any game as compiled functions.

A kernel is an annotated Python function `(row, rules, states, ...)` in a `Unit`. `Positions.run` compiles it once for
all games, links it with the game's rules, and calls it for each row. Compiled code checks nothing unless
`NUMBA_BOUNDSCHECK=1` is set, so develop with that.

```python
import numpy as np

import moondog
from moondog import compiled, kit

unit = compiled.Unit("first_legal")


@unit.kernel(by_row=True)
def play_first_legal(row: int, rules: compiled.Rules, states: compiled.States, payoffs: kit.Array[float]) -> None:
    state = states[row]
    while not state.over:
        compiled.advance(rules, state, kit.nth_legal(state, 0))
    payoffs[row] = compiled.payoff(rules, state, 0)


positions = moondog.load("shackleton_base").new_positions(8, seed=0)
payoffs = np.empty(len(positions), np.float32)
positions.run(play_first_legal, payoffs, units=[unit])
```

Compiled code is a small part of Python, with a few special words.

| Word | Meaning |
|---|---|
| `@kit.rule` | Lets compiled code call a function. Its annotations are its signature. |
| `kit.Record` | A struct, declared by annotated fields. It is passed by reference. Every integer loads as 64 bits. |
| `kit.local(Type)` | A zeroed record on the stack, which must not outlive the call. |
| `extended(Type, name=part)` | In Python: a record type with more fields after its own, such as a state of this game. |
| `storage(Type) * n` | In Python: the type of an array of `n` records, as such a part. |
| `beyond(Type, start, offset)` | The record that lies `offset` bytes after `start`. It reaches those extra parts. |

A kernel that calls `rate` or `best_rated` also needs the `unit` of a `kit.Heuristic` among its `units`.
"""

from moondog.compiler import Unit, beyond, copy_bytes, mix
from moondog.compiler.cuda import cuda_block_size
from moondog.compiler.records import Float64, extended, size_of, storage
from moondog.engine.ahead_of_time import precompile, whole_ptx
from moondog.engine.chance import fraction
from moondog.engine.driver import Rules, advance, determinize, pack_of, payoff, win_payoff
from moondog.engine.header import MAX_ACTIONS, rng_key_of
from moondog.engine.heuristics import best_rated, rate
from moondog.engine.kernels import States

__all__ = [
    "MAX_ACTIONS",
    "Float64",
    "Rules",
    "States",
    "Unit",
    "advance",
    "best_rated",
    "beyond",
    "copy_bytes",
    "cuda_block_size",
    "determinize",
    "extended",
    "fraction",
    "mix",
    "pack_of",
    "payoff",
    "precompile",
    "rate",
    "rng_key_of",
    "size_of",
    "storage",
    "whole_ptx",
    "win_payoff",
]
