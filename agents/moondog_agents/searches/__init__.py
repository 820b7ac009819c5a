"""The searches: `mcts` with a heuristic, and `guided` and the function `search` with a network."""
