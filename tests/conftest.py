import os

# Before Moondog is imported: the tests compile with index and overflow checks.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["SDL_VIDEODRIVER"] = "dummy"  # no window opens

pytest_plugins = ["tests.support.fixtures"]
