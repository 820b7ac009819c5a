import functools

import pytest

from tests.shackleton_base import positions


@pytest.fixture(scope="session")
def position_v1(tmp_path_factory):
    """`position` under version 1's rules, with the same frozen components."""
    path = tmp_path_factory.mktemp("version-1") / positions.PACK.name
    path.write_text(positions.PACK.read_text(encoding="utf-8").replace("version = 0", "version = 1"), encoding="utf-8")
    return functools.partial(positions.position, name="shackleton_base-v1", content=path)
