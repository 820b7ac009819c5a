import os

# Before Moondog is imported: the tests compile with index and overflow checks.
# `make gpu` turns those off, since a GPU runs the build without them, and a carried cache holds no other.
os.environ["NUMBA_BOUNDSCHECK"] = os.environ.get("MOONDOG_TEST_BOUNDSCHECK", "1")
os.environ["SDL_VIDEODRIVER"] = "dummy"  # no window opens
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side, where torch's threads would only spin

pytest_plugins = ["tests.support.fixtures"]


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """Version 0 has version 1's rules but for a few switches, so it is not repeated at every number of players."""

    def is_repeat(item):
        given = getattr(getattr(item, "callspec", None), "params", {})
        is_recording = item.path.parent.name == "playthroughs"  # each of these pins a released game
        return not is_recording and str(given.get("name")).endswith("-v0") and given.get("players") in (2, 4)

    items[:] = [item for item in items if not is_repeat(item)]
